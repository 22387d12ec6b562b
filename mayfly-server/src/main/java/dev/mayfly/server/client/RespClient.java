package dev.mayfly.server.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One blocking connection. {@link RespReader} lists the Java type of each reply; an error reply is
 * a value too. A failure of the connection, a timeout included, is an {@link UncheckedIOException}.
 *
 * <p>It is for one thread at a time, but any thread may close it, which ends a waiting read.
 */
public final class RespClient implements AutoCloseable {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
  private static final int BUFFER_BYTES = 16 * 1024;
  private static final byte[] CRLF = {'\r', '\n'};

  private final Socket socket;
  private final InputStream input;
  private final OutputStream output;
  private final RespReader reader;

  /** Takes over a connected socket, which may be a TLS one. */
  public RespClient(Socket socket) throws IOException {
    this.socket = socket;
    input = new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES);
    output = new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES);
    reader = new RespReader(input);
  }

  /** Connects to a port of this machine. */
  public static RespClient connect(int port) {
    return connect("127.0.0.1", port, DEFAULT_TIMEOUT);
  }

  /** Connects, waiting at most {@code timeout} for that and for each later read. */
  public static RespClient connect(String host, int port, Duration timeout) {
    var address = new InetSocketAddress(host, port);
    var socket = new Socket();
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(millis(timeout));
      socket.connect(address, millis(timeout));
      return new RespClient(socket);
    } catch (IOException e) {
      close(socket);
      throw failure(e);
    }
  }

  /** Sends a command and returns its reply. */
  public @Nullable Object call(Object... words) {
    return send(words).read();
  }

  /** As {@link #call}, through {@link Replies#plain}. */
  public @Nullable Object plain(Object... words) {
    return Replies.plain(call(words));
  }

  /** As {@link #call}, for a reply that must be a string. */
  public String text(Object... words) {
    return Replies.text(call(words));
  }

  /** As {@link #call}, for a reply that must be an integer. */
  public long number(Object... words) {
    return Replies.number(call(words));
  }

  /** As {@link #call}, for a reply that must be an aggregate. */
  public List<@Nullable Object> list(Object... words) {
    return Replies.list(call(words));
  }

  /** Buffers a command. A word is a byte[], a {@link Bulk}, or else the UTF-8 of its toString. */
  public RespClient send(Object... words) {
    try {
      write(output, words);
      return this;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes a command as {@link #send} does, to any stream. */
  public static void write(OutputStream output, Object... words) throws IOException {
    output.write(("*" + words.length + "\r\n").getBytes(US_ASCII));
    for (Object word : words) {
      byte[] bytes = bytesOf(word);
      output.write(("$" + bytes.length + "\r\n").getBytes(US_ASCII));
      output.write(bytes);
      output.write(CRLF);
    }
  }

  /** The bytes that {@link #send} writes for a word. */
  public static byte[] bytesOf(Object word) {
    return switch (word) {
      case byte[] raw -> raw;
      case Bulk bulk -> bulk.bytes();
      default -> word.toString().getBytes(UTF_8);
    };
  }

  public RespClient flush() {
    try {
      output.flush();
      return this;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Flushes what was sent, and returns the next reply or push. */
  public @Nullable Object read() {
    try {
      output.flush();
      return reader.read();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Flushes what was sent, and returns the next line, which may be empty, without its ending. */
  public String readLine() {
    try {
      output.flush();
      return reader.readLine();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Sets how long a read may wait. Zero is for ever. */
  public void setTimeout(Duration timeout) {
    try {
      socket.setSoTimeout(millis(timeout));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The buffered input, standing just after the last reply read. */
  public InputStream input() {
    return input;
  }

  /** The buffered output. */
  public OutputStream output() {
    return output;
  }

  public Socket socket() {
    return socket;
  }

  @Override
  public void close() {
    close(socket);
  }

  private static void close(Socket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static int millis(Duration timeout) {
    return Math.clamp(timeout.toMillis(), 0, Integer.MAX_VALUE);
  }

  private static UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(cause.getMessage(), cause);
  }
}
