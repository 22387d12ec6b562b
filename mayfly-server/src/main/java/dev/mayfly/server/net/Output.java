package dev.mayfly.server.net;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.server.resp.RespWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one connection's replies at a time, and passes them on to its socket in direct buffers. A
 * large reply therefore never sits on the heap. Once the connection is over its limit, all that
 * follows is dropped.
 */
final class Output extends RespWriter {
  private static final int BUFFER_BYTES = 64 * 1024;
  private static final int MAX_PIECE_BYTES = 256 * 1024;

  /** Fewer bytes than this cost less to hold back than to send with a system call of their own. */
  private static final int WORTH_SENDING_BYTES = 96 * 1024;

  private final List<ByteBuf> pieces = new ArrayList<>();
  private @Nullable Connection connection;

  /** The position of the first of the pieces. */
  private long piecesStart;

  Output() {
    super(BUFFER_BYTES);
  }

  /** With no connection, all is dropped. */
  void begin(@Nullable Connection connection) {
    this.connection = connection;
    length = 0;
    passedOn = 0;
    piecesStart = 0;
  }

  @Override
  public boolean isAbandoned() {
    return connection == null || connection.session().isKilled();
  }

  /** Whether so much has gathered that it should be sent before the next command runs. */
  boolean isWorthSending() {
    return passedOn - piecesStart >= WORTH_SENDING_BYTES;
  }

  /** Gives all to the connection, at the end of a reply. */
  void send() {
    passOn();
    if (!pieces.isEmpty()) {
      requireNonNull(connection).write(pieces);
      pieces.clear();
    }
    piecesStart = passedOn;
  }

  @Override
  protected void makeRoom(int wanted) {
    passOn();
    expect(passedOn - piecesStart);
  }

  /** Copies straight into the socket's buffers, behind what has gathered. */
  @Override
  protected void copyLarge(Bytes bytes, int from, int count) {
    for (int done = 0; done < count; done += MAX_PIECE_BYTES) {
      int part = Math.min(count - done, MAX_PIECE_BYTES);
      ByteBuf piece = passOn(part);
      if (piece != null) {
        int at = piece.writerIndex();
        bytes.read(from + done, piece.nioBuffer(at, part).slice(), 0, part);
        piece.writerIndex(at + part);
      }
      passedOn += part;
      expect(passedOn - piecesStart);
    }
  }

  @Override
  protected void expect(long bytes) {
    if (connection != null) {
      connection.enforceOutputLimit(bytes);
    }
  }

  @Override
  protected void insertPassedOn(long position, byte[] header) {
    passedOn += header.length;
    long offset = position - piecesStart;
    for (int i = 0; i < pieces.size(); i++) {
      ByteBuf piece = pieces.get(i);
      if (offset < piece.readableBytes()) {
        pieces.addAll(
            i, List.of(piece.readRetainedSlice((int) offset), Unpooled.wrappedBuffer(header)));
        return;
      }
      offset -= piece.readableBytes();
    }
  }

  private void passOn() {
    if (length > 0) {
      passOn(0);
    }
  }

  /** Moves what has gathered to a new piece with room for more, unless all is dropped. */
  private @Nullable ByteBuf passOn(int moreBytes) {
    ByteBuf piece =
        connection == null || isAbandoned() ? null : connection.allocate(length + moreBytes);
    if (piece != null) {
      pieces.add(piece.writeBytes(buffer, 0, length));
    }
    passedOn += length;
    length = 0;
    return piece;
  }
}
