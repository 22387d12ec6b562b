package dev.mayfly.server.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Values of every type, at sizes that make a server use each of its encodings. */
public final class Dataset {
  public static final long FAR_MILLIS = 4_000_000_000_000L;
  public static final String LIBRARY =
      "#!lua name=lib\nredis.register_function('answer', function() return 42 end)";

  private static final List<Object> NUMBERS =
      List.of(0, 12, 127, 128, -1, -4096, 4095, 32767, -8388608, 8388608, 1L << 31, Long.MIN_VALUE);

  private Dataset() {}

  public static void fill(RespClient server) {
    byte[] noise = new byte[200_000];
    new Random(1).nextBytes(noise);
    server.text("SET", "noise", noise);
    server.text("SET", "long", "abcdefg".repeat(40_000));
    server.text("SET", "", "");
    server.text("SET", "timed", "value", "PXAT", FAR_MILLIS);
    for (Object number : NUMBERS) {
      server.text("SET", number, number);
      server.number("RPUSH", "list", number, "text" + number);
      server.number("SADD", "numbers", number);
      server.number("SADD", "mixed", number, "text");
      server.number("ZADD", "ranks", number, "m" + number, 0.1, number, "-inf", "a", "inf", "z");
      server.number("HSET", "hash", number, number, "text", "");
    }
    server.number("SADD", "small numbers", 1, -2, 3);
    server.number("SADD", "medium numbers", 1, -70_000);
    // An element of 16378 bytes is at a limit of the listpack's backward lengths.
    for (int length : new int[] {63, 64, 4095, 4096, 16377, 16378, 16379}) {
      server.number("RPUSH", "list", "x".repeat(length));
      server.text("XADD", "wide stream", length + "-0", "f", "x".repeat(length));
    }
    for (int i = 1; i <= 600; i++) {
      server.number("RPUSH", "large list", "element number " + i);
      server.number("SADD", "large set", "member" + i);
      server.number("ZADD", "large ranks", i / 7.0, "member" + i);
      server.number("HSET", "large hash", "field" + i, i);
      server.text("XADD", "stream", i / 3 + "-" + (9 + i % 3), i % 5 == 0 ? "odd" : "f", i, 1, 2);
    }
    server.number("PEXPIREAT", "large set", FAR_MILLIS + 1);
    fillStreams(server);
    server.text("SELECT", 9);
    server.text("SET", "elsewhere", "nine");
    server.text("SELECT", 0);
  }

  public static void addFieldDeadlines(RespClient server) {
    server.list("HPEXPIREAT", "hash", FAR_MILLIS, "FIELDS", 2, "text", 12);
    server.list("HPEXPIREAT", "large hash", FAR_MILLIS, "FIELDS", 1, "field1");
    server.list("HPEXPIREAT", "large hash", FAR_MILLIS + 77, "FIELDS", 1, "field9");
  }

  /** Everything that a client can learn of a server's data, in a form that can be compared. */
  public static Map<String, Object> contents(RespClient server) {
    return eachKey(server, key -> List.of(server.call("PEXPIRETIME", key), value(server, key)));
  }

  /** As much of that as Redis 6 can tell, which is of deadlines only that they exist. */
  public static Map<String, Object> basics(RespClient server) {
    return eachKey(server, key -> List.of(server.number("TTL", key) > 0, basicValue(server, key)));
  }

  /** Names only the keys that differ, since the whole is too long to read. */
  public static void assertSame(Map<String, Object> actual, Map<String, Object> expected) {
    assertThat(actual.keySet()).containsExactlyElementsOf(expected.keySet());
    expected.forEach((key, value) -> assertThat(actual.get(key)).as(key).isEqualTo(value));
  }

  private static Map<String, Object> eachKey(RespClient server, UnaryOperator<Object> describe) {
    Map<String, Object> contents = new TreeMap<>();
    for (int database : new int[] {9, 0}) {
      server.text("SELECT", database);
      server
          .list("KEYS", "*")
          .forEach(key -> contents.put(database + ":" + key, describe.apply(key)));
    }
    return contents;
  }

  private static Object basicValue(RespClient server, Object key) {
    return switch (server.text("TYPE", key)) {
      case "hash" -> new TreeMap<>(fields(server.call("HGETALL", key)));
      case "stream" -> {
        List<Object> facts = new ArrayList<>(server.list("XRANGE", key, "-", "+"));
        for (Object group : server.list("XINFO", "GROUPS", key)) {
          facts.add(fields(group).get("last-delivered-id"));
          facts.add(server.call("XPENDING", key, fields(group).get("name")));
        }
        yield facts;
      }
      case "zset" -> {
        // Versions differ in how many digits of a score they print.
        List<Object> words = new ArrayList<>(server.list("ZRANGE", key, 0, -1, "WITHSCORES"));
        for (int at = 1; at < words.size(); at += 2) {
          words.set(at, Double.valueOf(words.get(at).toString().replace("inf", "Infinity")));
        }
        yield words;
      }
      default -> value(server, key);
    };
  }

  private static void fillStreams(RespClient server) {
    server.number("XDEL", "stream", "0-10", "50-9");
    server.text("XGROUP", "CREATE", "stream", "workers", 0);
    server.text("XGROUP", "CREATE", "stream", "idle", "$");
    for (String consumer : List.of("bob", "alice", "bob")) {
      server.list("XREADGROUP", "GROUP", "workers", consumer, "COUNT", 3, "STREAMS", "stream", ">");
    }
    server.number("XGROUP", "CREATECONSUMER", "stream", "workers", "carol");
    server.text("XGROUP", "CREATE", "empty stream", "group", "$", "MKSTREAM");
    server.text("XADD", "late stream", "1-1", "f", "v");
    server.text("XADD", "late stream", "18446744073709551615-0", "f", "v");
  }

  private static Object value(RespClient server, Object key) {
    return switch (server.text("TYPE", key)) {
      case "string" -> server.call("GET", key);
      case "list" -> server.list("LRANGE", key, 0, -1);
      case "set" -> server.list("SMEMBERS", key).stream().sorted().toList();
      case "zset" -> server.list("ZRANGE", key, 0, -1, "WITHSCORES");
      case "hash" -> hash(server, key);
      default -> stream(server, key);
    };
  }

  static Object hash(RespClient server, Object key) {
    List<Object> fields = server.list("HKEYS", key).stream().sorted().toList();
    List<Object> command = new ArrayList<>(List.of("HMGET", key));
    command.addAll(fields);
    Object values = server.list(command.toArray());
    command.set(0, "HPEXPIRETIME");
    command.addAll(2, List.of("FIELDS", fields.size()));
    return List.of(fields, values, server.list(command.toArray()));
  }

  static Object stream(RespClient server, Object key) {
    Map<String, Object> info = fields(server.call("XINFO", "STREAM", key, "FULL", "COUNT", 0));
    List<Object> facts = new ArrayList<>();
    for (String name : List.of("last-generated-id", "max-deleted-entry-id", "entries-added")) {
      facts.add(info.get(name));
    }
    facts.add(info.get("entries"));
    for (Object each : (List<?>) info.get("groups")) {
      Map<String, Object> group = fields(each);
      for (String name : List.of("name", "last-delivered-id", "entries-read", "pending")) {
        facts.add(group.get(name));
      }
      ((List<?>) group.get("consumers")).forEach(c -> facts.add(fields(c).get("name")));
    }
    return facts;
  }

  private static Map<String, Object> fields(Object reply) {
    return Replies.fields(reply);
  }
}
