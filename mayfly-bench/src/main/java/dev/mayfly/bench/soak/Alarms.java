package dev.mayfly.bench.soak;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sets keys to expire into an expiry log, which a consumer group reads. Each must arrive once, with
 * its value and deadline, and not early.
 */
final class Alarms implements Workload {
  static final String LOG = "kept:rung";

  private final int port;
  private final Map<String, Long> deadlines = new ConcurrentHashMap<>();
  private final AtomicLong numbers = new AtomicLong();

  Alarms(int port) {
    this.port = port;
  }

  @Override
  public void start(RespClient primary, Crew crew) {
    Commands.run(primary, "RULE SET alarm: noevict expirelog " + LOG);
    Commands.run(primary, "XGROUP CREATE " + LOG + " sleepers 0 MKSTREAM");
    crew.hire("alarm setter", port, 10, this::set);
    crew.hire("sleeper", port, 10, (client, _) -> hear(client));
    crew.hire("sleeper", port, 10, (client, _) -> hear(client));
  }

  @Override
  public void finish(RespClient primary) {
    Patience.await(
        "every alarm to ring",
        () -> {
          hear(primary);
          return deadlines.isEmpty();
        });
    hear(primary);
    Fault.require(primary.number("XLEN", LOG) == 0, "entries are left in the expiry log");
  }

  private void set(RespClient client, Random random) {
    String key = "alarm:" + numbers.incrementAndGet();
    long deadlineMillis = System.currentTimeMillis() + random.nextInt(300);
    deadlines.put(key, deadlineMillis);
    client.text("SET", key, key, "PXAT", deadlineMillis);
  }

  private void hear(RespClient client) {
    Object streams =
        Commands.run(client, "XREADGROUP GROUP sleepers one BLOCK 20 STREAMS " + LOG + " >");
    if (streams == null) {
      return;
    }
    for (Object entry : Replies.list(Replies.list(Replies.list(streams).getFirst()).getLast())) {
      String id = Replies.text(Replies.list(entry).getFirst());
      var fields = Replies.fields(Replies.list(entry).getLast());
      String key = Replies.text(fields.get("key"));
      long deadlineMillis = Long.parseLong(Replies.text(fields.get("deadline")));
      Fault.require(
          deadlines.remove(key, deadlineMillis)
              && key.equals(Replies.text(fields.get("value")))
              && System.currentTimeMillis() >= deadlineMillis,
          "an alarm rang twice, early or wrongly: %s",
          entry);
      Commands.run(client, "XACK %s sleepers %s;XDEL %s %s".formatted(LOG, id, LOG, id));
    }
  }
}
