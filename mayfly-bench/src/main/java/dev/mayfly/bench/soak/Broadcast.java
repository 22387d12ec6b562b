package dev.mayfly.bench.soak;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Publishes numbered messages, which subscribers on several loops must get in order and without a
 * gap. Another subscriber hears of every change to a key.
 */
final class Broadcast implements Workload {
  static final String CHANNEL = "numbers";

  private static final List<String> SUBSCRIPTIONS =
      List.of("SUBSCRIBE " + CHANNEL, "SUBSCRIBE " + CHANNEL, "PSUBSCRIBE numb*");

  private final int port;
  private final AtomicLong published = new AtomicLong();

  Broadcast(int port) {
    this.port = port;
  }

  @Override
  public void start(RespClient primary, Crew crew) {
    Commands.run(primary, "CONFIG SET notify-keyspace-events KEA");
    SUBSCRIPTIONS.forEach(command -> crew.hire("subscriber", port, 20, new Subscriber(command)));
    crew.hire(
        "publisher",
        port,
        10,
        (client, _) -> client.number("PUBLISH", CHANNEL, published.incrementAndGet()));
    crew.hire(
        "observer",
        port,
        500,
        (_, _) -> {
          RespClient observer = Patience.connect(port);
          Commands.run(observer, "PSUBSCRIBE __key*");
          Patience.nap(50);
          Commands.sendAndVanish(observer, "PING");
        });
  }

  private static final class Subscriber implements Crew.Step {
    private final String command;
    private boolean subscribed;
    private long last;

    Subscriber(String command) {
      this.command = command;
    }

    @Override
    public void take(RespClient client, Random random) {
      if (!subscribed) {
        Commands.run(client, command);
        subscribed = true;
      }
      for (var frame = client.list("PING");
          !Replies.text(frame.getFirst()).equals("pong");
          frame = Replies.list(client.read())) {
        long number = Long.parseLong(Replies.text(frame.getLast()));
        Fault.require(last == 0 || number == last + 1, "message %d followed %d", number, last);
        last = number;
      }
    }
  }
}
