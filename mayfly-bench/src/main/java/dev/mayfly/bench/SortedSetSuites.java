package dev.mayfly.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.bench.Throughput.Dataset;
import dev.mayfly.bench.Throughput.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import redis.clients.jedis.Pipeline;

/**
 * Each family of sorted-set, geo, HyperLogLog and bitmap commands, at 10, 1,000 and a million
 * elements.
 */
final class SortedSetSuites {
  private static final int MILLION = 1_000_000;

  /** A number that is the same wherever it stands in one command. */
  private static final String SAME = "__rand_1st__";

  private static final String FILL = "ZADD board " + SAME + " m:" + SAME;

  static final Suite SORTED_SETS =
      new Throughput("sorted-sets", board(10, "-10"), board(1000, "-1k"), board(MILLION, "-1m"));

  static final Suite GEO =
      new Throughput("geo", places(10, "-10"), places(1000, "-1k"), places(MILLION, "-1m"));

  static final Suite HYPERLOGLOG =
      new Throughput("hyperloglog", sketch(10, "-10"), sketch(1000, "-1k"), sketch(MILLION, "-1m"));

  static final Suite BITMAPS =
      new Throughput("bitmaps", bitmap(10, "-10"), bitmap(1000, "-1k"), bitmap(MILLION, "-1m"));

  static final Suite MEMORY =
      Suite.of(
          "sorted-set-memory",
          Footprint.row("big-zset", 4 * MILLION, "ZADD board " + SAME + " member:" + SAME, 8 + 19),
          Footprint.row(
              "small-zset", 3 * MILLION, "ZADD top:{n} 1 red 2 green 3.5 blue", 16 + 3 * 8 + 12));

  private SortedSetSuites() {}

  /** Rows that reorder or shrink the set come last. */
  private static Dataset board(int size, String suffix) {
    List<Workload> rows = new ArrayList<>();
    rows.add(new Workload("zscore" + suffix, 64, "ZSCORE board m:{n}"));
    rows.add(new Workload("zrank" + suffix, 64, "ZRANK board m:{n}"));
    rows.add(new Workload("zcount" + suffix, 64, "ZCOUNT board {n} +inf"));
    rows.add(new Workload("zrange10" + suffix, 16, "ZRANGE board 0 9 REV WITHSCORES"));
    rows.add(new Workload("zbyscore10" + suffix, 16, "ZRANGEBYSCORE board {n} +inf LIMIT 0 10"));
    rows.add(new Workload("zbylex10" + suffix, 16, "ZRANGEBYLEX board [m:{n} + LIMIT 0 10"));
    rows.add(new Workload("zrandmember5" + suffix, 16, "ZRANDMEMBER board 5"));
    rows.add(new Workload("zscan" + suffix, 4, "ZSCAN board 0 COUNT 100"));
    rows.add(new Workload("zinter" + suffix, 16, "ZINTER 2 board few"));
    rows.add(new Workload("zrangestore100" + suffix, 4, "ZRANGESTORE out board 0 99"));
    if (size < MILLION) {
      int pipeline = size > 100 ? 1 : 16;
      rows.add(new Workload("zunionstore" + suffix, pipeline, "ZUNIONSTORE out 2 board few"));
      rows.add(new Workload("zinterstore" + suffix, pipeline, "ZINTERSTORE out 2 board twin"));
      rows.add(new Workload("zdiff" + suffix, pipeline, "ZDIFF 2 board few"));
    }
    rows.add(new Workload("zadd" + suffix, 64, "ZADD board {n} m:{n}"));
    rows.add(new Workload("zincrby" + suffix, 64, "ZINCRBY board 1.37 m:{n}"));
    rows.add(new Workload("zrem-zadd" + suffix, 32, "ZREM board m:{n} ; ZADD board {n} m:{n}"));
    rows.add(new Workload("zpopmin-zadd" + suffix, 16, "ZPOPMIN board ; 3 ZADD board {n} m:{n}"));
    return new Dataset(size, FILL, rows.toArray(Workload[]::new))
        .withSetup(
            trial -> {
              for (int number = 0; number < 5; number++) {
                trial.client().zadd("few", number, "m:%012d".formatted(number));
              }
              Load.fill(trial, FILL.replace("board", "twin"), Math.min(size, 1000));
            });
  }

  /** The places lie evenly in one square degree, and a search finds 30 of them at most. */
  private static Dataset places(int size, String suffix) {
    String degrees = "{n}e-" + Math.round(Math.log10(size));
    String radius = Math.round(340_000 / Math.sqrt(size)) + " m";
    String search = "GEOSEARCH places FROMMEMBER p:{n} BYRADIUS " + radius;
    return new Dataset(
            size,
            "GEOADD places NX 0 0 p:{n}",
            new Workload("geopos" + suffix, 64, "GEOPOS places p:{n}"),
            new Workload("geodist" + suffix, 64, "GEODIST places p:{n} p:{n}"),
            new Workload("geosearch" + suffix, 4, search + " ASC COUNT 10 WITHDIST"),
            new Workload(
                "geoadd" + suffix, 64, "GEOADD places " + degrees + " " + degrees + " p:{n}"))
        .withSetup(
            trial -> {
              Random random = new Random(size);
              try (Pipeline pipeline = trial.client().pipelined()) {
                for (int number = 0; number < size; number++) {
                  String member = "p:%012d".formatted(number);
                  pipeline.geoadd("places", random.nextDouble(), random.nextDouble(), member);
                }
              }
            });
  }

  private static Dataset sketch(int size, String suffix) {
    String add = "PFADD seen e:{n}";
    return new Dataset(
            size,
            add,
            new Workload("pfadd" + suffix, 64, add),
            new Workload("pfcount" + suffix, 64, "PFCOUNT seen"),
            new Workload("pfcount2" + suffix, 4, "PFCOUNT seen few"),
            new Workload("pfmerge" + suffix, 4, "PFMERGE out seen few"))
        .withSetup(trial -> trial.client().pfadd("few", "a", "b", "c"));
  }

  /** Strings of {@code size} bytes: two of random bits, and one whose only set bit is its last. */
  private static Dataset bitmap(int size, String suffix) {
    int pipeline = size < MILLION ? 64 : 1;
    return new Dataset(
            size,
            "STRLEN left",
            new Workload("bitcount" + suffix, pipeline, "BITCOUNT left"),
            new Workload("bitpos" + suffix, pipeline, "BITPOS late 1"),
            new Workload("bitop" + suffix, pipeline, "BITOP AND out left right"),
            new Workload("bitfield" + suffix, 64, "BITFIELD left INCRBY u8 #3 1 GET i16 40"))
        .withSetup(
            trial -> {
              Random random = new Random(size);
              byte[] bits = new byte[size];
              for (String name : List.of("left", "right")) {
                random.nextBytes(bits);
                trial.client().set(name.getBytes(UTF_8), bits);
              }
              trial.client().setbit("late", 8L * size - 1, true);
            });
  }
}
