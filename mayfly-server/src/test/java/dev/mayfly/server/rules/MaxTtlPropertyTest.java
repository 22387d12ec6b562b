package dev.mayfly.server.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Bulk;
import dev.mayfly.server.client.RespClient;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever the commands, every key under a maxttl rule has a deadline within it, on a replica too.
 */
class MaxTtlPropertyTest {
  private static final long MAX_TTL_MILLIS = 10_000;
  private static final List<String> RULED = List.of("r:1", "r:2", "r:3");
  private static final List<String> KEYS = List.of("r:1", "r:2", "r:3", "free");
  private static final Pattern HOLE = Pattern.compile("[#@~]");

  /**
   * {@code #} is a key, {@code @} a small number, and {@code ~} a time that may be far too long.
   */
  private static final String[] COMMANDS =
      """
      SET # @, SET # @ EX ~, SET # @ KEEPTTL, SET # @ PXAT 99999999999999, SET # @ GET, SETNX # @, SETEX # ~ @, GETSET # @, \
      MSET # @ # @, MSETNX # @ # @, MSETEX 2 # @ # @ EX ~, GET #, MGET # # #, GETEX # PERSIST, GETEX # EX ~, GETDEL #, INCR #, \
      INCRBYFLOAT # 0.5, APPEND # @, SETRANGE # ~ v, SETBIT # ~ 1, BITFIELD # SET u8 @ @, BITOP OR # # #, EXPIRE # ~, \
      EXPIRE # ~ GT, EXPIREAT # 99999999999, PERSIST #, RENAME # #, RENAMENX # #, COPY # # REPLACE, MOVE # 1, SWAPDB 0 1, \
      DEL # #, DEL # #, DEL # #, HSET # @ @, HINCRBY # @ 1, HSETEX # EX ~ FIELDS 1 @ @, HPERSIST # FIELDS 1 @, HDEL # @, \
      SADD # @ @, SMOVE # # @, SPOP #, SUNIONSTORE # # #, SDIFFSTORE # # #, SUNION # # #, RPUSH # @ @, LPOP #, \
      LMOVE # # LEFT RIGHT, LSET # 0 @, ZADD # @ @, ZINCRBY # 1 @, ZUNIONSTORE # 2 # #, ZRANGESTORE # # 0 -1, ZPOPMIN #, \
      GEOADD # @ @ @, GEOSEARCHSTORE # # FROMLONLAT 1 1 BYRADIUS 900 km, PFADD # @, PFMERGE # # #, PFCOUNT #, XADD # * f @, \
      XGROUP CREATE # g@ $ MKSTREAM, XTRIM # MAXLEN 0, SORT # STORE #, DUMP #"""
          .split(", ");

  private final Random random = new Random(5);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "maxttl 10s",
        "maxttl 10s ttl 8s jitter 50% sliding",
        "maxttl 10s ttl 2s jitter 1m keepttl"
      })
  void noKeyOutlivesTheLimit(String options) {
    try (TestServer server =
            new TestServer("--rule", "r: " + options, "--repl-diskless-sync-delay", "0");
        TestServer replica =
            new TestServer(
                server.server.core().clock(),
                "--rule",
                "r: ttl 1h sliding",
                "--replicaof",
                "127.0.0.1",
                Integer.toString(server.port()))) {
      RespClient client = server.connect();
      TestServer.await(() -> "up".equals(replica.info("master_link_status")));
      for (int step = 1; step <= 1500; step++) {
        String command =
            HOLE.matcher(COMMANDS[random.nextInt(COMMANDS.length)])
                .replaceAll(hole -> fill(hole.group()));
        run(client, command);
        for (String key : RULED) {
          assertThat(client.number("PTTL", key))
              .as("%s after %s", key, command)
              .isNotEqualTo(-1)
              .isLessThanOrEqualTo(MAX_TTL_MILLIS);
        }
        if (step % 25 == 0) {
          assertSameDeadlines(server, replica);
          server.advance(random.nextInt(3000));
        }
      }
    }
  }

  private void run(RespClient client, String command) {
    Object[] words = command.split(" ");
    if (words[0].equals("DUMP")) {
      if (client.call(words) instanceof Bulk payload) {
        client.call("RESTORE", fill("#"), random.nextInt(3) * 7000, payload.bytes(), "REPLACE");
      }
      return;
    }
    switch (random.nextInt(4)) {
      case 0 -> {
        client.call("MULTI");
        client.call(words);
        client.call("EXEC");
      }
      case 1 ->
          client.call(
              (Object[]) ("EVAL return(redis.pcall(unpack(ARGV))) 0 " + command).split(" "));
      default -> client.call(words);
    }
  }

  private static void assertSameDeadlines(TestServer server, TestServer replica) {
    String mark = Long.toString(System.nanoTime());
    server.call("SET", "mark", mark);
    TestServer.await(() -> mark.equals(replica.run("GET mark")));
    for (String key : KEYS) {
      replica.call("TOUCH", key);
      assertThat(replica.call("PEXPIRETIME", key))
          .as(key)
          .isEqualTo(server.call("PEXPIRETIME", key));
    }
  }

  private String fill(String hole) {
    return switch (hole) {
      case "#" -> KEYS.get(random.nextInt(KEYS.size()));
      case "@" -> Integer.toString(random.nextInt(4));
      default -> Integer.toString(random.nextBoolean() ? 1 + random.nextInt(12) : 9000);
    };
  }
}
