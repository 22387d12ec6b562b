package dev.mayfly.server.cli;

import dev.mayfly.server.client.RespClient;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * The load of a {@link Rehearsal}: everyday commands, often enough for the JVM to profile them. In
 * a command, # stands for a random number and $ for a value of random length.
 */
final class Drills implements AutoCloseable {
  private static final int CLIENTS = 8;
  private static final int DEEPEST_PIPELINE = 64;
  private static final int KEYS = 20_000;
  private static final int VISITS = 500;

  private static final String STRINGS =
      """
      SET key:# $ EX 3#, GET key:#, GET key:#, SET key:# $, GETEX key:# EX 3600, EXPIRE key:# 3#,
      MGET key:# key:# key:#, SET k# $ PX 5, INCR count:#, DEL key:#, EXISTS key:#, TTL key:#,
      SET lock:# $ NX PX 30, MSET key:# $ key:# $, PING, PUBLISH news $""";
  private static final String COLLECTIONS =
      """
      HSET user:# name $ seen #, HGET user:# seen, HGETALL user:#, HINCRBY user:# visits 1,
      HEXPIRE user:# 3# FIELDS 1 seen, HSET table f:# $, HGET table f:#, HDEL table f:#,
      SADD seen m:#, SISMEMBER seen m:#, SADD tags:# #, SMEMBERS tags:#, SREM seen m:#,
      ZADD board # m:#, ZRANK board m:#, ZSCORE board m:#, ZRANGE board 0 9 WITHSCORES,
      ZADD board # m:##, ZINCRBY scores:# # m:#, LPUSH jobs $, RPUSH jobs $, RPOP jobs, LRANGE jobs 0 9,
      XADD events MAXLEN ~ 1000 * kind $, XRANGE events - + COUNT 3""";

  /** Each of these goes over many members, so that a few rounds are enough. */
  private static final String TRAVERSALS =
      """
      ZRANGESTORE top board 0 199, ZADD top # m:#, ZUNIONSTORE both 2 top scores:#,
      ZINTERSTORE both 2 top both WEIGHTS 1 0.5, ZINTER 2 board scores:#, ZINCRBY top 1.5 m:#, ZREM top m:#,
      ZPOPMIN top, ZSCAN top 0, ZSCAN scores:# 0, ZRANGEBYSCORE board # +inf LIMIT 0 10,
      ZRANGEBYLEX board [m:# + LIMIT 0 10, ZRANGE scores:# 0 9 REV WITHSCORES, SADD few m:#,
      SINTERCARD 2 seen few LIMIT 20, SINTERCARD 2 seen seen LIMIT 100, SSCAN seen # COUNT 50,
      SSCAN tags:# 0, HMGET table f:# f:# f:#""";

  private static final String SCRIPT =
      "local left = redis.call('PTTL', KEYS[1]) "
          + "if left < tonumber(ARGV[1]) then return redis.call('SET', KEYS[1], left) end return 0";

  private final SplittableRandom random = new SplittableRandom(1);
  private final int port;
  private final List<RespClient> clients;

  Drills(int port) {
    this.port = port;
    clients = Stream.generate(() -> RespClient.connect(port)).limit(CLIENTS).toList();
  }

  void run() {
    RespClient first = clients.getFirst();
    String scripts = "EVALSHA " + first.text("SCRIPT", "LOAD", SCRIPT) + " 1 key:# #";
    repeat(STRINGS + "," + scripts + "," + COLLECTIONS, 600);
    visit();
    first.call("MULTI");
    first.call("FLUSHALL");
    first.call("EXEC");
    for (String policy : List.of("allkeys-lru", "allkeys-lfu")) {
      first.call("CONFIG", "SET", "maxmemory", "2mb", "maxmemory-policy", policy);
      repeat("SET key:## $ EX 3600, " + STRINGS, 600);
    }
    first.call("CONFIG", "SET", "maxmemory", "0");
    repeat("ZADD board # m:##, SADD seen m:##", 300); // large collections take other paths
    repeat(STRINGS + "," + scripts + "," + COLLECTIONS, 1200);
    repeat(TRAVERSALS, 400);
  }

  @Override
  public void close() {
    clients.forEach(RespClient::close);
  }

  /** Code that has never seen a client leave is thrown away when the first one does. */
  private void visit() {
    for (int i = 0; i < VISITS; i++) {
      try (RespClient visitor = RespClient.connect(port)) {
        visitor.call(i % 4 == 0 ? "QUIT" : "PING");
      }
    }
  }

  private void repeat(String commands, int rounds) {
    List<String[]> drills =
        Stream.of(commands.split(",\\s*")).map(line -> line.split(" ")).toList();
    for (int round = 0; round < rounds; round++) {
      String[] drill = drills.get(round % drills.size());
      int depth = random.nextBoolean() ? DEEPEST_PIPELINE : 1 + random.nextInt(4);
      for (RespClient client : clients) {
        for (int i = 0; i < depth; i++) {
          client.send(fill(drill));
        }
        client.flush();
      }
      for (RespClient client : clients) {
        for (int i = 0; i < depth; i++) {
          client.read();
        }
      }
    }
  }

  private Object[] fill(String[] drill) {
    Object[] words = new Object[drill.length];
    for (int i = 0; i < words.length; i++) {
      words[i] =
          drill[i].equals("$")
              ? new byte[random.nextInt(random.nextInt(100) == 0 ? 20_000 : 120)]
              : drill[i].replace("#", Integer.toString(random.nextInt(KEYS)));
    }
    return words;
  }
}
