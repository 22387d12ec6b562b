package dev.mayfly.bench.soak;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Templates;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Random commands on keys of every type, which write more than fits. A key's first letter is its
 * type. Half of all commands go to a few hot keys, which therefore grow into their large forms.
 */
record Medley(int port) implements Workload {
  private static final int CLIENTS = 3;
  private static final int COMMANDS_PER_BATCH = 40;
  private static final int REST_MILLIS = 30;

  /** No client knows which keys and groups there are. */
  private static final Pattern EXPECTED = Pattern.compile("^(ERR no such key|NOGROUP|BUSYGROUP)");

  private static final Templates TEMPLATES =
      new Templates(
          """
          SET s# VALUE {|PX LIFE|EX 3600|KEEPTTL|NX|GET}
          SET {s|sliding|capped}:{1..99999} {v*{1..9000}} {||PX LIFE}
          {GET|STRLEN|GETDEL|TOUCH|DUMP|MEMORY USAGE} {s|sliding|capped}#
          {APPEND s# VALUE|SETRANGE s# {0..9000} VALUE|GETEX s# PX LIFE|MSET s# a s# VALUE|MGET s# s#}
          {INCR n#|INCRBYFLOAT f# 0.1|SETBIT b# {0..99999} 1|BITOP XOR b# b# b#|BITFIELD b# INCRBY u8 #{0..99} 1}
          {PFADD p# NAME NAME|PFCOUNT p# p#|PFMERGE p# p#}
          HSET h# NAME VALUE NAME 1 NAME 2
          {HSETEX h# PX LIFE FIELDS 2 NAME VALUE NAME 1|HSETEX h# EX 600 FIELDS 1 NAME 1|HPEXPIRE h# LIFE FIELDS 2 NAME NAME}
          {HGETEX h# {PERSIST|PX LIFE} FIELDS 1 NAME|HDEL h# NAME|HINCRBYFLOAT h# sum 0.1|HLEN h#|HSCAN h# 0|HRANDFIELD h# 3}
          {LPUSH|RPUSH} l# VALUE NAME NAME
          {LPOP l# 2|LTRIM l# 0 2000|LREM l# 1 NAME|LINSERT l# AFTER NAME VALUE|LMOVE l# l# LEFT RIGHT|LRANGE l# 0 20|SORT l# ALPHA LIMIT 0 50 STORE l#}
          SADD t# NAME NAME {NAME|{1..999}}
          {SADD i# {1..9999} {1..9999}|SPOP {t|i}#|SMOVE t# t# NAME|{SUNIONSTORE|SDIFFSTORE} t:{5..9} t# i#|SINTERCARD 2 t# t#}
          ZADD z# {1..999} NAME {1..999}.5 NAME 0 VALUE
          {ZINCRBY z# 1.5 NAME|ZPOPMIN z# 2|ZREMRANGEBYSCORE z# 7 9|ZRANGE z# 0 20|ZRANK z# NAME|ZUNIONSTORE z:{5..9} 2 z# t#|ZRANGESTORE z# z# 0 300}
          {GEOADD g# {0..9}.{0..99} {40..49}.{0..99} NAME|GEOSEARCHSTORE z:{5..9} g# FROMLONLAT 5 45 BYRADIUS 200 km}
          XADD x# {|MAXLEN ~ 500|MAXLEN 900} * NAME VALUE
          {XGROUP CREATE x# team 0 MKSTREAM|XREADGROUP GROUP team c{1..3} COUNT 3 {|NOACK} STREAMS x# >|XAUTOCLAIM x# team c{1..3} 5 - COUNT 5|XRANGE x# - + COUNT 5}
          {PEXPIRE {s|h|l|t|z|x}:{5..3000} LIFE|PERSIST TYPED|SCAN {0..9999}|RANDOMKEY|MOVE {s|h|l|t|z|x}:{5..3000} 1}
          {RENAME s# s#|RENAME h# h:{5..50}|RENAME l# l:{5..50}|RENAMENX z# z#|RENAME x# x:{5..50}|COPY {h|l|t|z|x}:{5..50} copy# DB 2 REPLACE|UNLINK TYPED}
          {HSET|HSETNX} huge:{1..3} NAME 1;HPEXPIRE huge:{1..3} LIFE FIELDS 1 NAME;{HLEN huge:{1..3}|RENAME huge:{1..3} huge:{1..3}|MOVE huge:{1..3} 1|HLEN huge:1}
          MULTI;INCR n#;SELECT 1;SET s# VALUE PX LIFE;SELECT 0;SPOP t#;EXEC
          EVAL "redis.call('SET', KEYS[1], redis.call('TIME')[2] .. {1..2000}) return redis.call('SPOP', KEYS[2])" 2 s# t#
          EVAL "local v = redis.call('DUMP', KEYS[1]) return v and redis.call('RESTORE', KEYS[2], LIFE, v, 'REPLACE')" 2 {s|h|l|t|z|x}:{5..3000} copy#
          """
              .replace("TYPED", "{s|h|l|t|z|x}:{5..3000}")
              .replaceAll("(?<! )#", ":{{1..4}|{5..3000}}")
              .replaceAll("\\bNAME\\b", "m{1..3000}")
              .replace("VALUE", "{{1..999}|{v*{1..60}}|{v*{1..60}}|{w*{1..{300|300|6000}}}}")
              .replace("LIFE", "{1..{50|3000}}"));

  /** A value that stays in its shard when it is renamed. */
  private static final Templates HUGE =
      new Templates("HSET draft a {v*1100000};RENAME draft huge:{1..3}");

  @Override
  public void start(RespClient primary, Crew crew) {
    while (!primary.text("INFO", "stats").matches("(?s).*evicted_keys:[1-9].*")) {
      Commands.run(primary, batch(new Templates("SETRANGE s:{1..99999} 9000 v"), new Random()));
    }
    crew.hire(
        "renamer",
        port,
        300,
        (client, random) -> Commands.run(client, HUGE.draw(random), EXPECTED));
    for (int i = 0; i < CLIENTS; i++) {
      crew.hire(
          "medley",
          port,
          REST_MILLIS,
          (client, random) -> Commands.run(client, batch(TEMPLATES, random), EXPECTED));
    }
  }

  private static String batch(Templates templates, Random random) {
    return Stream.generate(() -> templates.draw(random))
        .limit(COMMANDS_PER_BATCH)
        .collect(joining(";"));
  }
}
