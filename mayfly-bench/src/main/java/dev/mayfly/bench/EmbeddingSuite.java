package dev.mayfly.bench;

import static java.util.Objects.requireNonNull;

import dev.mayfly.Mayfly;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import redis.clients.jedis.Jedis;

/** What a server costs the JVM that it runs in: its start, its calls, and what it leaves behind. */
final class EmbeddingSuite {
  static final Suite SUITE =
      Suite.ofMayfly(
          "embedding",
          new Suite.Row("restarts", contender -> restarts()),
          new Suite.Row("direct-calls", contender -> directCalls()));

  private static final int STARTS = 1000;
  private static final int CALLS = 2_000_000;

  private EmbeddingSuite() {}

  private static List<Figure> restarts() throws IOException, JMException {
    for (int i = 0; i < STARTS; i++) {
      startUseAndClose(); // The JIT and the heap settle meanwhile.
    }
    Map<String, Double> before = holdings();
    double[] millis = new double[STARTS];
    for (int i = 0; i < STARTS; i++) {
      millis[i] = startUseAndClose();
    }
    Arrays.sort(millis);
    List<Figure> figures = new ArrayList<>();
    figures.add(Figure.cost("start, median ms", millis[STARTS / 2]));
    figures.add(Figure.cost("start, slowest of 1,000, ms", millis[STARTS - 1]));
    holdings()
        .forEach(
            (name, after) ->
                figures.add(
                    Figure.cost(
                        "left by 1,000 servers: " + name,
                        after - requireNonNull(before.get(name)))));
    return figures;
  }

  /** The milliseconds to start. Each server holds 1 MB, so a leak of its data would be 1 GB. */
  private static double startUseAndClose() {
    long start = System.nanoTime();
    try (Mayfly mayfly = Mayfly.builder().start()) {
      double millis = (System.nanoTime() - start) / 1e6;
      mayfly.call("SET", "large", new byte[1 << 20]);
      try (var client = new Jedis("127.0.0.1", mayfly.port())) {
        client.setex("small", 60, "value");
      }
      return millis;
    }
  }

  private static Map<String, Double> holdings() throws IOException, JMException {
    Map<String, Double> held = new LinkedHashMap<>();
    held.put("live heap, KB", liveHeapBytes() / 1e3);
    held.put("threads", (double) ManagementFactory.getThreadMXBean().getThreadCount());
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      held.put("file descriptors", (double) descriptors.count());
    }
    held.put("address space, MB", Trial.statusBytes(ProcessHandle.current(), "VmSize:") / 1e6);
    held.put("resident size, MB", Trial.statusBytes(ProcessHandle.current(), "VmRSS:") / 1e6);
    return held;
  }

  /** The heap in use after a collection would count the garbage that is not worth moving. */
  private static long liveHeapBytes() throws JMException {
    String histogram =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "gcClassHistogram",
                    new Object[] {new String[0]},
                    new String[] {String[].class.getName()});
    return histogram
        .lines()
        .map(line -> line.strip().split(" +", -1))
        .filter(row -> row[0].endsWith(":") && !row[3].contains("Filler"))
        .mapToLong(row -> Long.parseLong(row[2]))
        .sum();
  }

  private static List<Figure> directCalls() {
    try (Mayfly mayfly = Mayfly.builder().noPort().start()) {
      mayfly.call("SET", "key", "v".repeat(32));
      long start = 0;
      for (int call = -CALLS; call < CALLS; call++) {
        if (call == 0) {
          start = System.nanoTime(); // The calls before were the warm-up.
        }
        requireNonNull(mayfly.call("GET", "key"));
      }
      return List.of(Figure.cost("direct GET, ns", (double) (System.nanoTime() - start) / CALLS));
    }
  }
}
