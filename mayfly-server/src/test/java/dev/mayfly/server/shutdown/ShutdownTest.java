package dev.mayfly.server.shutdown;

import static dev.mayfly.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.ChildServer;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ShutdownTest {
  @TempDir Path dir;

  private Path obstructSaving() throws IOException {
    return Files.createDirectories(dir.resolve("temp-dump.rdb/in the way"));
  }

  /** Returns the connection of a replica that acknowledges only when the test does. */
  private static RespClient attachReplica(TestServer primary) {
    RespClient replica = primary.connect().send("PSYNC", "?", -1).flush();
    await(() -> String.valueOf(primary.info("slave0")).contains("online"));
    return replica;
  }

  private static RespClient beginShutdown(TestServer server) {
    RespClient client = server.connect().send("SHUTDOWN").flush();
    await(() -> server.info("paused_reason").equals("shutdown_in_progress"));
    return client;
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aSignalStopsTheServerOnlyOnceItHasSaved() throws IOException {
    try (var server = ChildServer.start(List.of(), "--dir", dir.toString(), "--save", "3600 1");
        var client = RespClient.connect(server.port())) {
      client.text("SET", "a", "1");
      Path obstacle = obstructSaving();
      server.process().toHandle().destroy();
      await(() -> server.log().contains("Not stopping yet"));
      assertThat(client.text("GET", "a")).isEqualTo("1");
      Files.delete(obstacle);
      client.send("SHUTDOWN").flush(); // sooner than the signal's own next attempt
      assertThat(server.process().onExit().join().exitValue()).isZero();
    }
    try (var server = new TestServer("--dir", dir.toString())) {
      assertThat(server.run("GET a")).isEqualTo("1");
    }
  }

  @Test
  void closingSaysSoIfTheLastSaveFails() throws IOException {
    var server = new TestServer("--dir", dir.toString(), "--save", "3600 1");
    obstructSaving();
    assertThatThrownBy(server::close).hasMessageContaining("The last writes were not saved");
  }

  @Test
  void forceStopsAlthoughTheSaveFails() throws IOException {
    try (var server = new TestServer("--dir", dir.toString(), "--save", "3600 1")) {
      obstructSaving();
      server.connect().send("SHUTDOWN", "FORCE").flush();
      await(() -> server.server.core().shutdown().getNow(false));
    }
  }

  @Test
  void writesPauseUntilTheReplicasHaveThemAll() {
    try (var server = new TestServer("--dir", dir.toString())) {
      RespClient replica = attachReplica(server);
      server.run("SET a 1");
      String offset = server.info("master_repl_offset");
      RespClient first = beginShutdown(server);
      RespClient writer = server.connect().send("GETEX", "a").flush();
      await(() -> server.run("SHUTDOWN ABORT").equals("OK"));
      assertThat(first.read()).asString().contains("Errors trying to SHUTDOWN");
      assertThat(writer.read()).hasToString("1");

      beginShutdown(server);
      assertThat(server.server.core().shutdown()).isNotDone();
      replica.send("REPLCONF", "ACK", offset).flush();
      await(server.server.core().shutdown()::isDone);
    }
  }

  @Test
  void aSilentReplicaDelaysItOnlyUntilTheTimeout() {
    try (var server = new TestServer("--dir", dir.toString())) {
      attachReplica(server);
      String before = server.info("master_repl_offset");
      beginShutdown(server);
      await(() -> !server.info("master_repl_offset").equals(before)); // it has been asked
      server.moveClock(10_000);
      await(server.server.core().shutdown()::isDone);
    }
  }
}
