package dev.mayfly.server.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.cli.Main;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.ServerProcess;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One server process with a heap of 64 MB, for all tests that use this extension. After each, a
 * bystander's connection, transaction and data must be intact, and the server must not have run out
 * of heap.
 */
final class CappedServer implements BeforeEachCallback, AfterEachCallback {
  static final int ADMIN_PORT = ServerProcess.freePort();

  private final List<RespClient> clients = new ArrayList<>();
  private ServerProcess process;
  private RespClient operator;
  private RespClient bystander;
  private int logStart;

  @Override
  public void beforeEach(ExtensionContext context) {
    process =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(CappedServer.class, _ -> startShared(), ServerProcess.class);
    logStart = process.log().length();
    operator = connect();
    operator.text("FLUSHALL");
    operator.text("SET", "bystander", "intact");
    bystander = connect();
    bystander.text("MULTI");
    bystander.text("GET", "bystander");
  }

  @Override
  public void afterEach(ExtensionContext context) {
    try {
      assertThat(bystander.plain("EXEC")).isEqualTo(List.of("intact"));
      assertThat(log()).doesNotContain("OutOfMemoryError", "failure", "failed");
    } finally {
      clients.forEach(RespClient::close);
      clients.clear();
    }
  }

  RespClient connect() {
    clients.add(RespClient.connect(process.port()));
    return clients.getLast();
  }

  /** The reply as text, on a connection that stays open. */
  String call(Object... words) {
    return String.valueOf(operator.plain(words));
  }

  String info(String field) {
    return call("INFO", "everything").replaceFirst("(?s).*\n" + field + ":(\\S*).*", "$1");
  }

  /** Runs {@code test} with a setting changed. */
  void with(String setting, String value, Runnable test) {
    Object before = operator.list("CONFIG", "GET", setting).getLast();
    operator.text("CONFIG", "SET", setting, value);
    try {
      test.run();
    } finally {
      operator.text("CONFIG", "SET", setting, before);
    }
  }

  /** What the server has logged during this test. */
  String log() {
    return process.log().substring(logStart);
  }

  /** Sends requests without end and reads nothing, until the client is dropped for that cause. */
  void assertDropsFlood(RespClient client, IntFunction<Object[]> requests, String cause) {
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 20_000_000; i++) {
                client.send(requests.apply(i));
              }
            })
        .isInstanceOf(UncheckedIOException.class);
    assertDrops(client, cause);
  }

  void assertDrops(RespClient client, String cause) {
    String who = ":" + client.socket().getLocalPort() + ": ";
    TestServer.await(() -> log().contains(who));
    assertThat(log().lines().filter(line -> line.contains(who)))
        .singleElement()
        .asString()
        .endsWith(cause);
  }

  private static ServerProcess startShared() {
    return start("--threads", "2", "--loglevel", "debug", "--admin-port", "" + ADMIN_PORT);
  }

  /** Another server with the same heap, which the caller closes. */
  static ServerProcess start(String... flags) {
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx64m",
            "-Xmn16m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    return ServerProcess.start(command, flags);
  }
}
