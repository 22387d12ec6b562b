package dev.mayfly.bench.soak;

import dev.mayfly.server.client.Bulk;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.util.Collections;
import java.util.Random;

/**
 * Clients that ask for more than their sockets hold. One reads it late and must get it intact, one
 * vanishes instead, and a subscriber that never reads must be dropped at its limit.
 */
record SlowReaders(int port) implements Workload {
  private static final String KEY = "kept:large";
  private static final Bulk VALUE = Bulk.of("0123456789abcde".repeat(20_000));
  private static final int REPLIES = 20;
  private static final String REQUESTS =
      String.join(";", Collections.nCopies(REPLIES, "GET " + KEY));
  private static final int MAX_UNREAD_MESSAGES = 200;

  @Override
  public void start(RespClient primary, Crew crew) {
    primary.text("SET", KEY, VALUE);
    primary.text("CONFIG", "SET", "client-output-buffer-limit", "pubsub 2mb 0 0");
    crew.hire("slow reader", port, 500, (client, _) -> readSlowly(client));
    crew.hire("vanishing reader", port, 500, (_, random) -> vanish(random));
    crew.hire("deaf subscriber", port, 2000, (client, _) -> overwhelmSubscriber(client));
  }

  private static void readSlowly(RespClient client) {
    Commands.send(client, REQUESTS);
    client.flush();
    for (int i = 0; i < REPLIES; i++) {
      Patience.nap(20);
      Fault.require(VALUE.equals(Replies.bulk(client.read())), "a large reply was damaged");
    }
  }

  private void vanish(Random random) throws IOException {
    RespClient client = Patience.connect(port);
    Commands.send(client, REQUESTS);
    client.flush();
    Patience.nap(random.nextInt(50));
    Commands.sendAndVanish(client, "PING");
  }

  private void overwhelmSubscriber(RespClient publisher) {
    try (RespClient deaf = Patience.connect(port)) {
      Commands.run(deaf, "SUBSCRIBE unheard");
      for (int sent = 0; publisher.number("PUBLISH", "unheard", VALUE) > 0; sent++) {
        Fault.require(sent < MAX_UNREAD_MESSAGES, "a subscriber that never reads was not dropped");
        Patience.nap(10);
      }
    }
  }
}
