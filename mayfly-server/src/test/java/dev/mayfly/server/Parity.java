package dev.mayfly.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.text.Words;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import dev.mayfly.testkit.Templates;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sends the same commands to Mayfly and to a real Valkey, in RESP2 and RESP3, and requires the same
 * replies and the same keyspace notifications. Keep one in a static {@code @AutoClose} field.
 */
public final class Parity implements AutoCloseable {
  /** They end a pipeline, since Valkey can leave the commands behind one unanswered. */
  private static final Pattern BLOCKING = Pattern.compile("^B[LRZ]| BLOCK ");

  private TestServer mayfly;
  private ServerProcess valkey;

  /**
   * Compares lines of commands, quoted as for valkey-cli, starting from empty servers. A line that
   * starts with "~" has its array sorted first; of one with "?" only an error, or else the reply's
   * type and size, counts; one with "#" is a comment.
   */
  public void check(String lines) {
    check(lines.lines().toList());
  }

  public void check(List<String> lines) {
    check(lines, false);
  }

  /** Sends the lines in long pipelines. All notifications then count as the last line's. */
  public void checkPipelined(List<String> lines) {
    check(lines, true);
  }

  private void check(List<String> lines, boolean pipelined) {
    if (valkey == null) {
      valkey = Peer.VALKEY.start("--notify-keyspace-events", "EAn");
      mayfly = new TestServer(InstantSource.system(), "--notify-keyspace-events", "EAn");
    }
    List<String> commands =
        lines.stream()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    for (int protocol = 2; protocol <= 3; protocol++) {
      List<String> expected = transcript(valkey.port(), protocol, commands, pipelined);
      List<String> actual = transcript(mayfly.port(), protocol, commands, pipelined);
      List<String> differences = new ArrayList<>();
      for (int i = 0; i < commands.size() && differences.size() < 8; i++) {
        if (!expected.get(i).equals(actual.get(i))) {
          int same = Arrays.mismatch(expected.get(i).toCharArray(), actual.get(i).toCharArray());
          int from = Math.max(0, same - 250);
          differences.add(
              "\n#%d %.300s\n  Valkey: %.500s\n  Mayfly: %.500s"
                  .formatted(
                      i,
                      commands.get(i),
                      expected.get(i).substring(from),
                      actual.get(i).substring(from)));
        }
      }
      assertThat(differences).as("RESP" + protocol).isEmpty();
    }
  }

  /** Compares random commands, drawn from {@link Templates}. */
  public void checkRandom(long seed, int count, String templates) {
    check(randomCommands(seed, count, templates));
  }

  /** The commands that {@link #checkRandom} would compare. */
  public static List<String> randomCommands(long seed, int count, String templates) {
    Random random = new Random(seed);
    Templates all = new Templates(templates);
    return Stream.generate(() -> all.draw(random)).limit(count).toList();
  }

  @Override
  public void close() {
    if (valkey != null) {
      valkey.close();
      mayfly.close();
    }
  }

  private static List<String> transcript(
      int port, int protocol, List<String> commands, boolean pipelined) {
    try (RespClient client = RespClient.connect(port);
        RespClient listener = RespClient.connect(port)) {
      client.call("FLUSHALL");
      client.call("HELLO", protocol);
      listener.call("PSUBSCRIBE", "__keyevent*");
      List<String> transcript = new ArrayList<>();
      int sent = 0;
      for (String line : commands) {
        for (boolean more = sent == transcript.size(); more && sent < commands.size(); sent++) {
          client.send(wordsOf(commands.get(sent)).toArray());
          more = pipelined && !BLOCKING.matcher(commands.get(sent)).find();
        }
        Object reply = client.read();
        if (line.startsWith("?") && reply != null && !(reply instanceof ErrorReply)) {
          reply = reply instanceof Collection<?> all ? all.size() : reply.getClass();
        } else if (line.startsWith("~") && reply instanceof Collection<?> elements) {
          reply = elements.stream().map(Parity::show).sorted().toList();
        }
        boolean listens = !pipelined || transcript.size() == commands.size() - 1;
        transcript.add(show(reply) + " " + (listens ? eventsSoFar(listener) : ""));
      }
      return transcript;
    }
  }

  static List<byte[]> wordsOf(String line) {
    byte[] bytes = line.replaceFirst("^[~?]", "").getBytes(ISO_8859_1);
    return Words.split(bytes, 0, bytes.length);
  }

  private static List<String> eventsSoFar(RespClient listener) {
    List<String> events = new ArrayList<>();
    listener.send("PING").flush();
    for (List<?> frame = (List<?>) listener.read();
        frame.size() == 4;
        frame = (List<?>) listener.read()) {
      events.add(frame.get(2) + " " + frame.get(3));
    }
    return events;
  }

  /** With its RESP types, and with sets and maps in one order. */
  private static String show(Object reply) {
    return switch (reply) {
      case null -> "nil";
      case List<?> list -> list.stream().map(Parity::show).toList().toString();
      case Set<?> set -> "set" + set.stream().map(Parity::show).sorted().toList();
      case Map<?, ?> map ->
          "map"
              + map.entrySet().stream()
                  .map(pair -> show(pair.getKey()) + "=" + show(pair.getValue()))
                  .sorted()
                  .toList();
      default -> reply.getClass().getSimpleName() + ":" + reply;
    };
  }
}
