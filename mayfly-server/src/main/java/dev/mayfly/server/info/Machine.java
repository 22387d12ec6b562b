package dev.mayfly.server.info;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;

/** What the operating system says of this machine and this process. */
public final class Machine {
  /** The unit of /proc/self/stat, which is the same on every Linux. */
  private static final double TICKS_PER_SECOND = 100;

  private static final int USER_TICKS_AFTER_NAME = 12;

  record CpuSeconds(double user, double system) {}

  private Machine() {}

  public static long memoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  /** The resident size of the whole process, where the system tells. */
  static OptionalLong residentBytes() {
    return read("/proc/self/status")
        .lines()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .findFirst();
  }

  /** Only Linux tells the two apart; elsewhere all counts as user time. */
  static CpuSeconds cpuSeconds() {
    String stat = read("/proc/self/stat");
    if (stat.isEmpty()) {
      return new CpuSeconds(
          ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis()
              / 1000.0,
          0);
    }
    String[] fields = stat.substring(stat.lastIndexOf(')')).split(" ", -1);
    return new CpuSeconds(
        Long.parseLong(fields[USER_TICKS_AFTER_NAME]) / TICKS_PER_SECOND,
        Long.parseLong(fields[USER_TICKS_AFTER_NAME + 1]) / TICKS_PER_SECOND);
  }

  private static String read(String file) {
    try {
      return Files.readString(Path.of(file));
    } catch (IOException notLinux) {
      return "";
    }
  }
}
