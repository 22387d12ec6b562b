package dev.mayfly.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Audit;
import dev.mayfly.server.Server;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.LocalClient;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.RespWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A server with no socket and a clock that stands still, for targets that need a keyspace. */
public final class SealedServer implements AutoCloseable {
  public static final long NOW_MILLIS = 1_800_000_000_000L;

  /** What reads all of the value at {@code k}, and then changes it, for each type. */
  private static final Map<String, List<String>> USES =
      Map.of(
          "none", List.of(),
          "string", List.of("GET k", "APPEND k x"),
          "list", List.of("LRANGE k 0 -1", "LINSERT k BEFORE a b", "LREM k 0 a", "RPOP k 2"),
          "set", List.of("SMEMBERS k", "SRANDMEMBER k -3", "SADD k 7 a", "SREM k 1 a"),
          "zset",
              List.of(
                  "ZRANGE k 0 -1 WITHSCORES",
                  "ZRANGE k - + BYLEX",
                  "ZADD k 1 a",
                  "GEOSEARCH k FROMLONLAT 0 0 BYRADIUS 9000 km",
                  "ZPOPMAX k 2"),
          "hash",
              List.of(
                  "HGETALL k", "HRANDFIELD k -3", "HPTTL k FIELDS 1 a", "HSET k a 1", "HDEL k b"),
          "stream",
              List.of(
                  "XINFO STREAM k FULL COUNT 0",
                  "XINFO GROUPS k",
                  "XINFO CONSUMERS k g",
                  "XREVRANGE k + -",
                  "XPENDING k g - + 100",
                  "XREADGROUP GROUP g c STREAMS k 0",
                  "XREADGROUP GROUP g d STREAMS k >",
                  "XAUTOCLAIM k g e 0 0",
                  "XGROUP DELCONSUMER k g c",
                  "XADD k * f v",
                  "XTRIM k MAXLEN 1"));

  private final Server server;
  private final LocalClient client;
  private final RespWriter replies = new RespWriter(1024);

  public SealedServer(Path folder, String... flags) throws IOException {
    Config config =
        Config.fromArguments(List.of(flags))
            .set(Settings.BIND, List.of())
            .set(Settings.SAVE, List.of())
            .set(Settings.THREADS, 1)
            .set(Settings.DIR, folder);
    server = Server.start(config, () -> Instant.ofEpochMilli(NOW_MILLIS), false);
    client = new LocalClient(server.core());
  }

  public Core core() {
    return server.core();
  }

  /** The reply as RESP2 encodes it. */
  public String call(Object... words) {
    client.execute(Args.of(words), replies, _ -> {});
    return new String(replies.take(), ISO_8859_1);
  }

  /** Calls a command whose words are separated by spaces. */
  public String run(String line) {
    return call((Object[]) line.split(" "));
  }

  /** The content of a reply that is one string. */
  public String text(Object... words) {
    String reply = call(words);
    assertThat(reply).startsWith("$");
    return reply.substring(reply.indexOf('\n') + 1, reply.length() - 2);
  }

  /** Reads and changes the value at {@code k}, and checks that it survives DUMP and RESTORE. */
  public void useValue() {
    client.catchUp();
    String type = run("TYPE k").substring(1).strip();
    if (!type.equals("none")) {
      assertThat(call("RESTORE", "restored", 0, text("DUMP", "k"), "REPLACE")).startsWith("+OK");
    }
    run("COPY k copied REPLACE");
    USES.get(type).forEach(this::run);
  }

  /** Recounts the store, empties it, and fails on a leak. */
  public void auditAndEmpty() {
    client.withDispatcher(
        dispatcher -> {
          dispatcher.accessor().lock(core().store().allShards(), NOW_MILLIS);
          try {
            Audit audit = new Audit(dispatcher.accessor());
            audit.checkInvariants();
            audit.emptyAndCheckForLeaks();
            return audit;
          } finally {
            dispatcher.accessor().unlock();
          }
        });
  }

  @Override
  public void close() {
    server.close();
  }
}
