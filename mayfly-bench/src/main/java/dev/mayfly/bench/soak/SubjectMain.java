package dev.mayfly.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.mayfly.engine.Audit;
import dev.mayfly.server.Server;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.core.Dispatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * The process of a {@link Subject}: a server that takes orders from its standard input, for what no
 * command can do. It answers each with a line in its log, and ends when the soak does.
 */
public final class SubjectMain {
  static final String STOPPED_AT_PROPERTY = "soak.stoppedAt";
  static final String ANSWER = "answer ";

  private static volatile long stoppedAtMillis = Long.getLong(STOPPED_AT_PROPERTY, Long.MAX_VALUE);

  private SubjectMain() {}

  public static void main(String[] flags) throws IOException {
    try {
      Server server =
          Server.start(
              Config.fromArguments(List.of(flags)), () -> Instant.ofEpochMilli(nowMillis()));
      var orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      orders.lines().forEach(order -> System.out.println(ANSWER + obey(server, order)));
    } catch (IOException | RuntimeException | AssertionError failure) {
      failure.printStackTrace(System.out);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private static String obey(Server server, String order) {
    switch (order) {
      case "audit" -> audit(server, Audit::checkInvariants);
      case "empty" -> audit(server, Audit::emptyAndCheckForLeaks);
      case "weigh" -> {
        System.gc();
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return heapBytesAfterCollection() + " " + system.getOpenFileDescriptorCount();
      }
      default -> {
        return Long.toString(stopClock(Long.parseLong(order)));
      }
    }
    return order;
  }

  private static long nowMillis() {
    return Math.min(System.currentTimeMillis(), stoppedAtMillis);
  }

  private static long stopClock(long notBeforeMillis) {
    // No thread can have seen a time that is still to come.
    long millis = Math.max(notBeforeMillis, Math.min(stoppedAtMillis, nowMillis() + 100));
    stoppedAtMillis = millis;
    Patience.await("the clock to stop", () -> nowMillis() == millis);
    return millis;
  }

  private static long heapBytesAfterCollection() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getCollectionUsage() != null)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  private static void audit(Server server, Consumer<Audit> check) {
    try (Dispatcher dispatcher = new Dispatcher(server.core())) {
      dispatcher.accessor().lock(server.core().store().allShards(), 0);
      check.accept(new Audit(dispatcher.accessor()));
      dispatcher.unlock();
    }
  }
}
