package dev.mayfly.bench;

import dev.mayfly.bench.Throughput.Dataset;
import dev.mayfly.bench.Throughput.Workload;
import java.util.ArrayList;
import java.util.List;

/** Each family of hash and set commands, on one collection of 10, 1,000 and a million members. */
final class HashAndSetSuites {
  private static final int MILLION = 1_000_000;
  private static final String USER = "HSET user:{n} name {v16} mail {v24} city {v8}";

  /** Like {n}, but the same number throughout a row's commands. */
  static final String SAME = "__rand_1st__";

  static final Suite HASHES =
      new Throughput(
              "hashes",
              new Dataset(
                  500_000,
                  USER,
                  new Workload("hget-small-keys", 64, "HGET user:{n} mail"),
                  new Workload("hset-small-keys", 64, "HSET user:{n} city {v8}"),
                  new Workload("hgetall-small-keys", 16, "HGETALL user:{n}"),
                  new Workload("hexpire-small-keys", 64, "HEXPIRE user:{n} 3600 FIELDS 1 city")),
              hash(10, "-10"),
              hash(1000, "-1k"),
              hash(MILLION, "-1m"))
          .onOneServer();

  static final Suite SETS =
      new Throughput(
              "sets",
              set(10, "m:{n}", "-10"),
              set(1000, "m:{n}", "-1k"),
              set(MILLION, "m:{n}", "-1m"),
              set(500, "1{n}", "-500-integers"))
          .onOneServer();

  static final Suite MEMORY =
      Suite.of(
          "hash-and-set-memory",
          Footprint.row("small-hash", 3 * MILLION, USER, 17 + 12 + 48),
          Footprint.row(
              "field-ttl", 3 * MILLION, "HSETEX user:{n} EX 3600 FIELDS 2 a {v24} b {v24}", 67),
          Footprint.row("big-hash", 4 * MILLION, "HSET hash f:{n} {v16}", 14 + 16),
          Footprint.row("small-set", 3 * MILLION, "SADD tags:{n} red green blue", 17 + 12),
          Footprint.row("big-set", 4 * MILLION, "SADD set m:{n}", 14));

  private HashAndSetSuites() {}

  /** Deadlines come last, since they change how a peer stores the hash. */
  private static Dataset hash(int size, String suffix) {
    String set = "HSET hash f:{n} 1000000";
    List<Workload> rows = new ArrayList<>();
    rows.add(new Workload("hget" + suffix, 64, "HGET hash f:{n}"));
    rows.add(new Workload("hmget10" + suffix, 16, "HMGET hash" + " f:{n}".repeat(10)));
    rows.add(new Workload("hset" + suffix, 64, set));
    rows.add(new Workload("hincrby" + suffix, 64, "HINCRBY hash f:{n} 1"));
    rows.add(new Workload("hrandfield5" + suffix, 16, "HRANDFIELD hash 5 WITHVALUES"));
    rows.add(new Workload("hscan" + suffix, 4, "HSCAN hash 0 COUNT 100"));
    if (size < MILLION) {
      rows.add(new Workload("hgetall" + suffix, size > 100 ? 1 : 16, "HGETALL hash"));
    }
    rows.add(
        new Workload(
            "hset-hdel" + suffix, 32, "HSET hash g:%s 1 ; HDEL hash g:%1$s".formatted(SAME)));
    rows.add(new Workload("hsetex" + suffix, 64, "HSETEX hash EX 3600 FIELDS 1 f:{n} 1000000"));
    rows.add(new Workload("hexpire" + suffix, 64, "HEXPIRE hash 3600 FIELDS 1 f:{n}"));
    rows.add(new Workload("httl" + suffix, 64, "HTTL hash FIELDS 1 f:{n}"));
    return new Dataset(size, set, rows.toArray(Workload[]::new));
  }

  /** Rows that shrink the set come last. */
  private static Dataset set(int size, String member, String suffix) {
    String add = "SADD set " + member;
    List<Workload> rows = new ArrayList<>();
    rows.add(new Workload("sismember" + suffix, 64, "SISMEMBER set " + member));
    rows.add(new Workload("sadd" + suffix, 64, add));
    rows.add(new Workload("srandmember" + suffix, 64, "SRANDMEMBER set"));
    rows.add(new Workload("sscan" + suffix, 4, "SSCAN set 0 COUNT 100"));
    rows.add(new Workload("sinter" + suffix, 16, "SINTER set few"));
    int pipeline = size > 100 ? 1 : 16;
    rows.add(new Workload("sintercard" + suffix, pipeline, "SINTERCARD 2 set half LIMIT 500"));
    if (size < MILLION) {
      rows.add(new Workload("smembers" + suffix, pipeline, "SMEMBERS set"));
      rows.add(new Workload("sunionstore" + suffix, pipeline, "SUNIONSTORE out set few"));
      rows.add(new Workload("sort" + suffix, pipeline, "SORT set ALPHA LIMIT 0 10"));
      rows.add(new Workload("sdiff" + suffix, pipeline, "SDIFF set few"));
    }
    rows.add(
        new Workload(
            "srem-sadd" + suffix,
            32,
            "SREM set %s ; SADD set %1$s".formatted(member.replace("{n}", SAME))));
    rows.add(new Workload("spop-sadd" + suffix, 16, "SPOP set" + (" ; " + add).repeat(3)));
    return new Dataset(size, add, rows.toArray(Workload[]::new))
        .withSetup(
            trial -> {
              for (int number = 0; number < 5; number++) {
                trial.client().sadd("few", member.replace("{n}", "%012d".formatted(number)));
              }
              Load.fill(trial, "SADD half " + member, size < 100 ? size / 2 : size / 200 * 100);
            });
  }
}
