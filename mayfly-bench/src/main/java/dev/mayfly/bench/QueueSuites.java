package dev.mayfly.bench;

import dev.mayfly.bench.Throughput.Dataset;
import dev.mayfly.bench.Throughput.Workload;

/** Lists and streams of three sizes. Commands that a row joins with ";" leave the size as it is. */
final class QueueSuites {
  private static final int DEPTH = 64;

  static final Suite LISTS =
      new Throughput("lists", list(10, "10"), list(1_000, "1k"), list(1_000_000, "1m"))
          .onOneServer();

  static final Suite STREAMS =
      new Throughput("streams", stream(10, "10"), stream(1_000, "1k"), stream(1_000_000, "1m"))
          .onOneServer();

  static final Suite MEMORY =
      Suite.of(
          "queue-memory",
          Footprint.row("list-element", 5_000_000, "RPUSH list job:{n}", 16),
          Footprint.row("short-list", 2_000_000, "RPUSH job:{n} {v16} {v16} {v16}", 16 + 3 * 16),
          Footprint.row("stream-entry", 5_000_000, "XADD stream * job job:{n}", 16));

  private QueueSuites() {}

  private static Dataset list(int size, String label) {
    int middle = size / 2;
    int scanDepth = size > 1_000 ? 1 : DEPTH;
    return new Dataset(
        size,
        "RPUSH list job:{n}",
        new Workload("lindex-" + label, DEPTH, "LINDEX list " + middle),
        new Workload("lrange-" + label, DEPTH, "LRANGE list " + middle + " " + (middle + 9)),
        new Workload("lpos-" + label, scanDepth, "LPOS list job:{n} MAXLEN 10000"),
        new Workload("lset-" + label, DEPTH, "LSET list " + middle + " job:{n}"),
        new Workload("lmove-" + label, DEPTH, "LMOVE list list LEFT RIGHT"),
        new Workload("push-pop-" + label, DEPTH, "LPUSH list job:{n} ; RPOP list"),
        new Workload("push-blpop-" + label, DEPTH, "RPUSH list job:{n} ; BLPOP list 1"),
        new Workload(
            "push-ltrim-" + label, DEPTH, "LPUSH list job:{n} ; LTRIM list 0 " + (size - 1)),
        new Workload(
            "linsert-lrem-" + label,
            DEPTH,
            "LPUSH list a ; LINSERT list AFTER a b ; LREM list 1 a ; LREM list 1 b"));
  }

  private static Dataset stream(int size, String label) {
    String add = "XADD stream MAXLEN ~ " + size + " * job job:{n}";
    String read = "XREADGROUP GROUP workers one COUNT 10 STREAMS stream >";
    return new Dataset(
            size,
            "XADD stream {n}-1 job {v16}",
            new Workload("xrange-" + label, DEPTH, "XRANGE stream {n} + COUNT 10"),
            new Workload("xread-" + label, DEPTH, "XREAD COUNT 1 STREAMS stream {n}"),
            new Workload("xreadgroup-" + label, DEPTH, "XGROUP SETID stream workers {n} ; " + read),
            new Workload("xpending-" + label, DEPTH, "XPENDING stream workers {n} + 10"),
            new Workload(
                "xclaim-xack-" + label,
                DEPTH,
                "XCLAIM stream workers two 0 %s-1 FORCE ; XACK stream workers %1$s-1"
                    .formatted(HashAndSetSuites.SAME)),
            new Workload("xadd-" + label, DEPTH, add))
        .withSetup(trial -> trial.client().xgroupCreate("stream", "workers", null, true));
  }
}
