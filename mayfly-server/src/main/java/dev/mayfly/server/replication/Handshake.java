package dev.mayfly.server.replication;

import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.RespClient;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a replica says to a primary, from its greeting to the start of the stream of commands. */
final class Handshake {
  /** Whether the primary sends a snapshot first, and the ID and offset that its stream has then. */
  record Answer(boolean full, String id, long offset) {}

  /** Valkey writes field deadlines only for a replica that says it is 9.0 or later. */
  private static final String VALKEY_VERSION = "9.1.0";

  private static final Pattern FULL = Pattern.compile("\\+FULLRESYNC (\\w{40}) (\\d{1,18})");
  private static final Pattern PARTIAL = Pattern.compile("\\+CONTINUE(?: (\\w{40}))?");
  private static final Pattern SIZE = Pattern.compile("\\$(?:(\\d{1,18})|EOF:(.{40}))");
  private static final int BUFFER_BYTES = 128 * 1024;

  private final RespClient primary;

  Handshake(RespClient primary) {
    this.primary = primary;
  }

  void greet(String user, String password, String ownAddress, int ownPort) throws IOException {
    if (!password.isEmpty()) {
      Object reply =
          user.isEmpty() ? primary.call("AUTH", password) : primary.call("AUTH", user, password);
      if (reply instanceof ErrorReply error) {
        throw new ProtocolException("it refused primaryauth: " + error.message());
      }
    }
    // A primary refuses the options that it does not know, and works without them.
    primary.call("REPLCONF", "listening-port", ownPort);
    if (!ownAddress.isEmpty()) {
      primary.call("REPLCONF", "ip-address", ownAddress);
    }
    primary.call("REPLCONF", "capa", "eof", "capa", "psync2");
    primary.call("REPLCONF", "version", VALKEY_VERSION);
  }

  /** Asks for the stream after {@code offset}; with {@code failover}, of a replica to promote. */
  Answer requestStream(String id, long offset, boolean failover) throws IOException {
    List<Object> request = new ArrayList<>(List.of("PSYNC", id, offset + 1));
    if (failover) {
      request.add("FAILOVER");
    }
    primary.send(request.toArray());
    String line = nextLine();
    Matcher full = FULL.matcher(line);
    if (full.matches()) {
      return new Answer(true, full.group(1), Long.parseLong(full.group(2)));
    }
    Matcher partial = PARTIAL.matcher(line);
    if (partial.matches()) {
      return new Answer(false, partial.group(1) == null ? id : partial.group(1), offset);
    }
    throw new ProtocolException("it answered PSYNC with " + line);
  }

  /** Copies the snapshot, which has either its size before it or a random mark on both sides. */
  void receiveSnapshot(OutputStream target) throws IOException {
    String line = nextLine();
    Matcher size = SIZE.matcher(line);
    if (!size.matches()) {
      throw new ProtocolException("it sent " + line + " in place of a snapshot");
    }
    byte[] buffer = new byte[BUFFER_BYTES];
    if (size.group(1) == null) {
      copyUpTo(size.group(2).getBytes(StandardCharsets.US_ASCII), buffer, target);
      return;
    }
    for (long left = Long.parseLong(size.group(1)); left > 0; ) {
      int count = read(buffer, 0, (int) Math.min(left, buffer.length));
      target.write(buffer, 0, count);
      left -= count;
    }
  }

  /** The primary sends nothing after the mark until the replica acknowledges it. */
  private void copyUpTo(byte[] mark, byte[] buffer, OutputStream target) throws IOException {
    int held = 0;
    while (!Arrays.equals(buffer, 0, held, mark, 0, mark.length)) {
      int end = held + read(buffer, held, buffer.length - held);
      held = Math.min(end, mark.length);
      target.write(buffer, 0, end - held);
      System.arraycopy(buffer, end - held, buffer, 0, held);
    }
  }

  private int read(byte[] buffer, int offset, int length) throws IOException {
    InputStream input = primary.input();
    int count = input.read(buffer, offset, length);
    if (count < 0) {
      throw new EOFException("it closed the connection in the middle of a snapshot");
    }
    return count;
  }

  /** Empty lines keep the connection alive while the primary prepares. */
  private String nextLine() {
    String line = primary.readLine();
    while (line.isEmpty()) {
      line = primary.readLine();
    }
    return line;
  }
}
