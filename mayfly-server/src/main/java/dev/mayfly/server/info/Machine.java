package dev.mayfly.server.info;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the operating system says of this machine and this process. */
public final class Machine {
  /** The unit of /proc/self/stat, which is the same on every Linux. */
  private static final double TICKS_PER_SECOND = 100;

  private static final int USER_TICKS_AFTER_NAME = 12;

  /** Asking the system takes several times as long as the rest of INFO. */
  private static final long MAX_AGE_NANOS = 10_000_000;

  /**
   * What this process has used.
   *
   * @param residentBytes of the whole process, where the system tells
   */
  record Usage(
      double userSeconds, double systemSeconds, OptionalLong residentBytes, long atNanos) {}

  private static final class Memory {
    static final long BYTES =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  private static volatile @Nullable Usage latest;

  private Machine() {}

  public static long memoryBytes() {
    return Memory.BYTES;
  }

  static Usage usage() {
    Usage usage = latest;
    long nowNanos = System.nanoTime();
    if (usage == null || nowNanos - usage.atNanos > MAX_AGE_NANOS) {
      usage = measure(nowNanos);
      latest = usage;
    }
    return usage;
  }

  /** Only Linux tells user time from system time; elsewhere all counts as the first. */
  private static Usage measure(long nowNanos) {
    String stat = read("/proc/self/stat");
    if (stat.isEmpty()) {
      Duration total = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
      return new Usage(total.toMillis() / 1000.0, 0, OptionalLong.empty(), nowNanos);
    }
    String[] fields = stat.substring(stat.lastIndexOf(')')).split(" ", -1);
    return new Usage(
        Long.parseLong(fields[USER_TICKS_AFTER_NAME]) / TICKS_PER_SECOND,
        Long.parseLong(fields[USER_TICKS_AFTER_NAME + 1]) / TICKS_PER_SECOND,
        read("/proc/self/status")
            .lines()
            .filter(line -> line.startsWith("VmRSS:"))
            .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
            .findFirst(),
        nowNanos);
  }

  private static String read(String file) {
    try {
      return Files.readString(Path.of(file));
    } catch (IOException notLinux) {
      return "";
    }
  }
}
