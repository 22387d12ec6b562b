package dev.mayfly.server.net;

import static java.util.Objects.requireNonNull;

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
  private static final int BUFFER_BYTES = 96 * 1024;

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
    return !pieces.isEmpty();
  }

  /** Gives all to the connection, at the end of a reply. */
  void send() {
    passOn();
    for (int i = 0; i < pieces.size(); i++) {
      requireNonNull(connection).write(pieces.get(i));
    }
    pieces.clear();
    piecesStart = passedOn;
  }

  @Override
  protected void makeRoom(int wanted) {
    passOn();
    if (connection != null) {
      connection.enforceOutputLimit(passedOn - piecesStart);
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
    if (length > 0 && connection != null && !isAbandoned()) {
      ByteBuf piece = connection.allocate(length);
      if (piece != null) {
        pieces.add(piece.writeBytes(buffer, 0, length));
      }
    }
    passedOn += length;
    length = 0;
  }
}
