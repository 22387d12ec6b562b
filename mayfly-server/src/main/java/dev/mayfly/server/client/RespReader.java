package dev.mayfly.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads RESP2 and RESP3 replies from a stream, and never a byte past the one asked for.
 *
 * <pre>
 * + String       $ Bulk       = Verbatim     - ! ErrorReply    _ $-1 *-1 null
 * : Long         , Double     # Boolean      ( BigInteger
 * * List         ~ Set        % Map          &gt; Push            | (attributes are skipped)
 * </pre>
 *
 * Memory follows the bytes received, not the lengths announced.
 */
public final class RespReader {
  private static final int MAX_DEPTH = 1024;
  private static final int MAX_LINE_BYTES = 1 << 20;
  private static final String TYPES = "+-:$*_,#(!=%~>|";

  private final InputStream input;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  public RespReader(InputStream input) {
    this.input = input;
  }

  public @Nullable Object read() throws IOException {
    try {
      return read(0);
    } catch (NumberFormatException e) {
      throw new ProtocolException("the reply has a malformed number");
    }
  }

  /** The next line, without its LF or CRLF. */
  public String readLine() throws IOException {
    line.reset();
    for (int b = next(); b != '\n'; b = next()) {
      if (line.size() == MAX_LINE_BYTES) {
        throw new ProtocolException("the reply has a line of over " + MAX_LINE_BYTES + " bytes");
      }
      if (b != '\r') {
        line.write(b);
      }
    }
    return line.toString(UTF_8);
  }

  private @Nullable Object read(int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new ProtocolException("the reply is nested over " + MAX_DEPTH + " deep");
    }
    int type = next();
    if (TYPES.indexOf(type) < 0) {
      throw new ProtocolException("the reply is not RESP: it starts with byte " + type);
    }
    String head = readLine();
    return switch (type) {
      case '+' -> head;
      case '-' -> new ErrorReply(head);
      case ':' -> Long.valueOf(head);
      case ',' -> Double.valueOf(head.replace("inf", "Infinity").replace("nan", "NaN"));
      case '#' -> head.equals("t");
      case '(' -> new BigInteger(head);
      case '$' -> head.equals("-1") ? null : blob(head);
      case '!' -> new ErrorReply(blob(head).toString());
      case '=' -> verbatim(blob(head).toString());
      case '*' -> head.equals("-1") ? null : items(head, depth);
      case '~' -> new LinkedHashSet<@Nullable Object>(items(head, depth));
      case '>' -> new Push(items(head, depth));
      case '%' -> pairs(head, depth);
      case '|' -> {
        pairs(head, depth);
        yield read(depth + 1);
      }
      default -> null;
    };
  }

  private Bulk blob(String head) throws IOException {
    byte[] bytes = input.readNBytes(length(head));
    if (next() != '\r' || next() != '\n') {
      throw new ProtocolException("the reply has a string longer than announced");
    }
    return new Bulk(bytes);
  }

  private static Verbatim verbatim(String body) throws ProtocolException {
    if (body.indexOf(':') != 3) {
      throw new ProtocolException("the reply has a verbatim string without a format");
    }
    return new Verbatim(body.substring(0, 3), body.substring(4));
  }

  private List<@Nullable Object> items(String head, int depth) throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    for (int left = length(head); left > 0; left--) {
      items.add(read(depth + 1));
    }
    return items;
  }

  private Map<@Nullable Object, @Nullable Object> pairs(String head, int depth) throws IOException {
    Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
    for (int left = length(head); left > 0; left--) {
      pairs.put(read(depth + 1), read(depth + 1));
    }
    return pairs;
  }

  private static int length(String head) throws ProtocolException {
    int length = Integer.parseInt(head);
    if (length < 0) {
      throw new ProtocolException("the reply has a negative length");
    }
    return length;
  }

  private int next() throws IOException {
    int b = input.read();
    if (b < 0) {
      throw new EOFException("the server closed the connection");
    }
    return b;
  }
}
