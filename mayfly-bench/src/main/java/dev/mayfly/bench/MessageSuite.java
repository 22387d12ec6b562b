package dev.mayfly.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.bench.Sweep.Step;
import dev.mayfly.server.resp.RespWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Messages that reach subscribers. A burst is sent once the last one has reached them all. */
final class MessageSuite {
  private static final String PUBLISH = "PUBLISH news:7:a " + "v".repeat(64);
  private static final String SUBSCRIBE = "SUBSCRIBE news:7:a";
  private static final String SET = "SET key:{n} {v32}";

  static final Suite SUITE =
      new Sweep(
          "messages",
          delivery("fan-out-1", PUBLISH, 256, List.of(SUBSCRIBE)),
          delivery("fan-out-50", PUBLISH, 64, Collections.nCopies(50, SUBSCRIBE)),
          delivery("fan-out-1000", PUBLISH, 16, Collections.nCopies(1000, SUBSCRIBE)),
          delivery("fan-out-1000-p1", PUBLISH, 1, Collections.nCopies(1000, SUBSCRIBE)),
          delivery(
              "fan-out-16k", PUBLISH + "v".repeat(16_000), 4, Collections.nCopies(50, SUBSCRIBE)),
          delivery("patterns-100", PUBLISH, 256, List.of(patterns(100))),
          new Step("keyspace-events", MessageSuite::events),
          Step.timing(
              "tracking",
              SET,
              new Load("GET key:{n} ; " + SET, 100_000, 32, 50).with("--enable-tracking")));

  /** A connection that counts what comes back without parsing it. */
  private static final class Line implements AutoCloseable {
    private static final byte[] BUFFER = new byte[1 << 18];
    private static final int SILENCE_LIMIT_MILLIS = 60_000;

    private final Socket socket;

    Line(Trial trial) throws IOException {
      socket = new Socket(InetAddress.getLoopbackAddress(), trial.port());
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(SILENCE_LIMIT_MILLIS);
    }

    void send(byte[] requests) throws IOException {
      socket.getOutputStream().write(requests);
    }

    /** Reads up to the echo of a mark, and returns how many bytes came with that. */
    int catchUp() throws IOException {
      send(encode("PING caught-up"));
      StringBuilder text = new StringBuilder();
      while (!text.toString().endsWith("caught-up\r\n")) {
        text.append(new String(BUFFER, 0, read(BUFFER.length), UTF_8));
      }
      return text.length();
    }

    /** How many bytes were waiting. */
    int drain() throws IOException {
      int withMark = catchUp();
      return withMark - catchUp();
    }

    void skip(int bytes) throws IOException {
      for (int left = bytes; left > 0; ) {
        left -= read(Math.min(left, BUFFER.length));
      }
    }

    private int read(int most) throws IOException {
      int count = socket.getInputStream().read(BUFFER, 0, most);
      if (count < 0) {
        throw new IOException("The server closed the connection");
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }

  private MessageSuite() {}

  private static String patterns(int count) {
    return "PSUBSCRIBE "
        + String.join(" ", IntStream.range(0, count).mapToObj(i -> "news:" + i + ":*").toList());
  }

  private static List<Figure> events(Trial trial) throws IOException {
    trial.client().configSet("notify-keyspace-events", "KEA");
    List<Figure> figures =
        deliver(trial, "SET key value", 256, List.of("PSUBSCRIBE __keyevent@*"))
            .figures("keyspace-events");
    trial.client().configSet("notify-keyspace-events", "");
    return figures;
  }

  private static Step delivery(String name, String command, int burst, List<String> subscriptions) {
    return new Step(name, trial -> deliver(trial, command, burst, subscriptions).figures(name));
  }

  /** The speed in messages received, when each subscriber gets one for each command. */
  private static Speed deliver(Trial trial, String command, int burst, List<String> subscriptions)
      throws IOException {
    List<Line> subscribers = new ArrayList<>();
    try (Line publisher = new Line(trial)) {
      for (String subscription : subscriptions) {
        subscribers.add(new Line(trial));
        subscribers.getLast().send(encode(subscription));
        subscribers.getLast().catchUp();
      }
      byte[] requests = new String(encode(command), UTF_8).repeat(burst).getBytes(UTF_8);
      publisher.send(requests);
      int replyBytes = publisher.drain();
      int messageBytes = subscribers.getFirst().drain();
      for (Line subscriber : subscribers) {
        subscriber.catchUp();
      }
      Speed.Work bursts =
          count -> {
            long start = System.nanoTime();
            for (long sent = 0; sent < count; sent += burst) {
              publisher.send(requests);
              publisher.skip(replyBytes);
              for (Line subscriber : subscribers) {
                subscriber.skip(messageBytes);
              }
            }
            return count * 1e9 / (System.nanoTime() - start);
          };
      return Speed.of(trial, bursts, burst).times(subscribers.size());
    } finally {
      for (Line subscriber : subscribers) {
        subscriber.close();
      }
    }
  }

  private static byte[] encode(String command) {
    String[] words = command.split(" ", -1);
    return RespWriter.encode(
        false,
        request -> {
          request.array(words.length);
          List.of(words).forEach(request::bulk);
        });
  }
}
