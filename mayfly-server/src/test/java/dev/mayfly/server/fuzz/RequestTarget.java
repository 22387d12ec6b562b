package dev.mayfly.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.ProtocolException;
import dev.mayfly.server.resp.RequestParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Requests must parse alike whether they arrive at once or a few bytes at a time. */
final class RequestTarget implements Target {
  private record Outcome(List<List<String>> requests, String error) {}

  @Override
  public List<String> seeds() {
    return List.of(
        "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$12\r\nhello\r\nworld\r\n*1\r\n$4\r\nPING\r\n",
        "*0\r\n*-1\r\n\r\n*2\r\n$0\r\n\r\n$100\r\n" + "v".repeat(100) + "\r\n",
        "SET \"a\\x41\\n b\" 'it\\'s'\r\n  get\tk\n");
  }

  @Override
  public boolean run(String input) {
    byte[] bytes = input.getBytes(ISO_8859_1);
    boolean authenticated = bytes.length % 4 != 0;
    Outcome whole = parse(bytes, bytes.length, authenticated);
    assertThat(parse(bytes, 1 + bytes.length % 5, authenticated)).isEqualTo(whole);
    return whole.error.isEmpty();
  }

  private static Outcome parse(byte[] bytes, int step, boolean authenticated) {
    RequestParser parser = new RequestParser();
    parser.setLimits(1 << 20, authenticated);
    Args args = new Args();
    List<List<String>> requests = new ArrayList<>();
    try {
      for (int start = 0, end = 0; end < bytes.length; ) {
        end = Math.min(bytes.length, end + step);
        byte[] arrived = Arrays.copyOf(bytes, end); // so that looking past the end throws
        while (end - start >= Math.max(1, parser.neededBytes())) {
          int next = parser.parse(arrived, start, end, args);
          if (next == RequestParser.INCOMPLETE) {
            assertThat(parser.neededBytes()).isGreaterThan(end - start);
          } else {
            requests.add(
                IntStream.range(0, args.count()).mapToObj(i -> args.get(i).toString()).toList());
            start = next;
          }
        }
      }
      return new Outcome(requests, "");
    } catch (ProtocolException refusal) {
      return new Outcome(requests, refusal.getMessage());
    }
  }
}
