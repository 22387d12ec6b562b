package dev.mayfly.server.aof;

import static dev.mayfly.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.ChildServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.ServerProcess;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class CrashTest {
  /** Each round starts a JVM, so all fifty are left to CI. */
  private static final int ROUNDS = System.getenv("CI") == null ? 4 : 50;

  private static final int WRITERS = 3;

  @TempDir Path dir;
  private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);

  private ServerProcess start(String fsync, String... launcher) {
    return ChildServer.start(
        List.of(launcher),
        "--dir",
        dir.toString(),
        "--threads",
        "2",
        "--appendonly",
        "yes",
        "--appendfsync",
        fsync);
  }

  @Test
  void killingTheServerLosesNoAcknowledgedWrite() {
    Random random = new Random(4);
    for (int round = 0; round < ROUNDS; round++) {
      List<CompletableFuture<Void>> writers = new ArrayList<>();
      try (var server = start("always");
          var client = RespClient.connect(server.port())) {
        for (int writer = 0; writer < WRITERS; writer++) {
          check(client, writer);
          int number = writer;
          writers.add(
              CompletableFuture.runAsync(
                  () -> write(server.port(), number), task -> new Thread(task).start()));
        }
        long target = acknowledged.get(0) + 5 + random.nextInt(30);
        await(() -> acknowledged.get(0) >= target);
        if (round % 2 == 1) {
          client.text("BGREWRITEAOF");
          long later = acknowledged.get(0) + random.nextInt(24);
          await(() -> acknowledged.get(0) >= later);
        }
      }
      writers.forEach(CompletableFuture::join);
    }
    try (var server = start("always");
        var client = RespClient.connect(server.port())) {
      for (int writer = 0; writer < WRITERS; writer++) {
        check(client, writer);
      }
    }
  }

  @Test
  void aFullDiskRefusesWritesAndKeepsWhatWasWritten() {
    try (var server = start("everysec", "sh", "-c", "ulimit -f 200; exec \"$@\"", "sh");
        var client = RespClient.connect(server.port())) {
      client.text("SET", "before", "1");
      client.text("SAVE");
      byte[] noise = new byte[300_000];
      new Random(5).nextBytes(noise);
      client.text("SET", "large", noise);
      assertThat((String) client.plain("SET", "after", "1"))
          .startsWith("-MISCONF Errors writing to the AOF file");
      assertThat((String) client.plain("SAVE")).startsWith("-ERR");
      assertThat(dir.resolve("dump.rdb").toFile().length()).isLessThan(200);
    }
    try (var server = start("everysec");
        var client = RespClient.connect(server.port())) {
      assertThat(client.plain("KEYS", "*")).isEqualTo(List.of("before"));
    }
  }

  @Test
  void aLogThatMustBeSyncedAndCannotBeStopsTheServerWithAFailure() {
    try (var server = start("always", "sh", "-c", "ulimit -f 200; exec \"$@\"", "sh");
        var client = RespClient.connect(server.port())) {
      assertThatThrownBy(() -> client.call("SET", "large", new byte[300_000]))
          .isInstanceOf(UncheckedIOException.class);
      assertThat(server.process().onExit().join().exitValue()).isOne();
    }
  }

  /** A write that was never acknowledged may be there too, but only whole. */
  private void check(RespClient client, int writer) {
    long count = client.number("INCRBY", "count" + writer, 0);
    assertThat(count).isBetween(acknowledged.get(writer), acknowledged.get(writer) + 1);
    assertThat(client.number("LLEN", "list" + writer)).isEqualTo(count);
    acknowledged.set(writer, count);
  }

  private void write(int port, int writer) {
    try (var client = RespClient.connect(port)) {
      while (true) {
        client
            .send("MULTI")
            .send("INCR", "count" + writer)
            .send("RPUSH", "list" + writer, "x".repeat(500))
            .send("EXEC");
        for (int reply = 0; reply < 4; reply++) {
          client.read();
        }
        acknowledged.incrementAndGet(writer);
      }
    } catch (UncheckedIOException killed) {
      // This is how each round ends.
    }
  }
}
