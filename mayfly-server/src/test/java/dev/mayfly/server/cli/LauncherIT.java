package dev.mayfly.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs ./mayfly as a user does. */
@EnabledOnOs({OS.LINUX, OS.MAC})
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherIT {
  private static final String LAUNCHER = Path.of("../mayfly").toAbsolutePath().toString();
  private static final String LOG_LINE = "\\d+:M .{24} [*#] .*";

  @TempDir Path folder;

  private record Outcome(int status, String output) {}

  @BeforeAll
  static void build() throws IOException {
    assertThat(run("--version").status).isZero();
  }

  @Test
  void helpAndVersionNeedNoServer() throws IOException {
    assertThat(run("--version").output).matches("Mayfly \\d+\\.\\d+\\.\\d+\\S*\n");
    assertThat(run("--help").output).startsWith("Usage: mayfly").contains("--maxmemory-policy");
    assertThat(run("doctor", "--help").output).contains("--json");
  }

  @Test
  void sigtermStopsItCleanlyAndTheJvmWarnsOfNothing() throws IOException {
    try (ServerProcess server = ServerProcess.start(List.of(LAUNCHER), "--pidfile", "my.pid");
        RespClient client = RespClient.connect(server.port())) {
      assertThat(client.text("SET", "a", "b")).isEqualTo("OK");
      assertThat(client.text("INFO", "server"))
          .contains("process_id:" + server.process().pid() + "\r");
      server.process().toHandle().destroy();

      assertThat(server.process().onExit().join().exitValue()).isZero();
      assertThat(server.log().lines()).allMatch(line -> line.matches(LOG_LINE));
      assertThat(server.log())
          .contains("Ready to accept connections")
          .endsWith("Mayfly has stopped\n");
      assertThat(server.folder().resolve("my.pid")).doesNotExist();
    }
  }

  @Test
  void aRewrittenFileOutlivesShutdown() throws IOException {
    Path file = Files.writeString(folder.resolve("my.conf"), "# mine\nlogfile my.log\n");
    try (ServerProcess server = ServerProcess.start(List.of(LAUNCHER, file.toString()));
        RespClient client = RespClient.connect(server.port())) {
      client.call("CONFIG", "SET", "maxmemory", "64mb");
      assertThat(client.text("CONFIG", "REWRITE")).isEqualTo("OK");
      client.send("SHUTDOWN").flush();

      assertThat(server.process().onExit().join().exitValue()).isZero();
      assertThat(server.log()).isEmpty();
      assertThat(server.folder().resolve("my.log")).content().endsWith("Mayfly has stopped\n");
      assertThat(Config.load(file).get(Settings.MAXMEMORY)).isEqualTo(64L << 20);
    }
  }

  @Test
  void aBadStartSaysWhyInOneLine() throws IOException {
    Path file = Files.writeString(folder.resolve("my.conf"), "\nmaxmemroy 1gb\n");
    assertThat(run(file.toString()))
        .isEqualTo(
            new Outcome(1, "mayfly: " + file + ", line 2: maxmemroy: no setting has this name\n"));
    try (ServerProcess first = ServerProcess.start(List.of(LAUNCHER))) {
      Outcome second =
          run(
              "--port",
              Integer.toString(first.port()),
              "--dir",
              folder.toString(),
              "--daemonize",
              "yes");
      assertThat(second.status).isEqualTo(1);
      assertThat(second.output).hasLineCount(1).contains("in use");
    }
  }

  @Test
  void aDaemonIsListeningWhenTheCommandReturns() throws IOException {
    int port = ServerProcess.freePort();
    Outcome outcome =
        run(
            "--port",
            Integer.toString(port),
            "--dir",
            folder.toString(),
            "--save",
            "",
            "--daemonize",
            "yes",
            "--pidfile",
            "my.pid");
    assertThat(outcome.status).as(outcome.output).isZero();
    long pid = Long.parseLong(Files.readString(folder.resolve("my.pid")).strip());
    try (RespClient client = RespClient.connect(port)) {
      assertThat(client.text("PING")).isEqualTo("PONG");
    } finally {
      ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
    }
  }

  private static Outcome run(String... arguments) throws IOException {
    List<String> command = Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.onExit().join().exitValue(), output);
  }
}
