package dev.mayfly.bench;

import dev.mayfly.bench.Throughput.Dataset;
import dev.mayfly.bench.Throughput.Workload;

/** Speed and size with string values. A key is 16 bytes. */
final class StringSuites {
  private static final String SET_32 = "SET key:{n} {v32} EX 3600";
  private static final String SET_100 = "SET key:{n} {v100} EX 3600";
  private static final String SET_16K = "SET key:{n} {v16384} EX 3600";
  private static final String GET = "GET key:{n}";

  static final Suite STRINGS =
      new Throughput(
          "strings",
          new Dataset(
              2_000_000,
              SET_32,
              new Workload("get-p64", 64, GET),
              new Workload("set-ex-p64", 64, SET_32),
              new Workload("getex-p64", 64, "GETEX key:{n} EX 3600"),
              new Workload("expire-p64", 64, "EXPIRE key:{n} 3600"),
              new Workload("get-p16", 16, GET),
              new Workload("set-ex-p16", 16, SET_32),
              new Workload("mget10-p1", 1, "MGET" + " key:{n}".repeat(10)),
              new Workload("get-p1", 1, GET)),
          new Dataset(
              20_000,
              SET_16K,
              new Workload("get-16k-p4", 4, GET),
              new Workload("set-16k-p4", 4, SET_16K)));

  static final Suite EVICTING =
      new Throughput(
          "evicting",
          overfull("allkeys-lru"),
          overfull("allkeys-lfu"),
          overfull("allkeys-adaptive").withoutPeers());

  static final Suite MEMORY =
      Suite.of(
          "memory",
          Footprint.row("string-32", 5_000_000, SET_32, 16 + 32),
          Footprint.row("string-300", 2_000_000, "SET key:{n} {v300} EX 3600", 16 + 300));

  private StringSuites() {}

  /** Writes to about three times as many keys as fit. */
  private static Dataset overfull(String policy) {
    return new Dataset(3_000_000, SET_100, new Workload("set-" + policy + "-p64", 64, SET_100))
        .withFlags("--maxmemory", "128mb", "--maxmemory-policy", policy);
  }
}
