package dev.mayfly.server.replication;

import static dev.mayfly.server.TestServer.await;
import static dev.mayfly.server.rdb.Dataset.contents;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.rdb.Dataset;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Follows the instructions of docs/replication.md. */
class ManualTest {
  private static final Pattern STEP =
      Pattern.compile("valkey-cli -p (\\d+) ([^#\n]*?)(?: +# until it shows (.*))?\n");

  @TempDir Path dir;

  private static String section(String title) throws IOException {
    String page = Files.readString(Path.of("../docs/replication.md"));
    int start = page.indexOf("## " + title);
    return page.substring(start, page.indexOf("\n## ", start));
  }

  private static void follow(String title, RespClient old, RespClient mayfly) throws IOException {
    for (var step : STEP.matcher(section(title)).results().toList()) {
      RespClient server = step.group(1).equals("6379") ? old : mayfly;
      Object[] words =
          List.of(step.group(2).split(" ", -1)).stream()
              .map(
                  word ->
                      word.equals("6379")
                          ? old.socket().getPort()
                          : word.equals("6380") ? (Object) mayfly.socket().getPort() : word)
              .toArray();
      if (step.group(3) == null) {
        assertThat(server.plain(words)).as(step.group()).isEqualTo("OK");
      } else {
        await(() -> server.text(words).contains(step.group(3)));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void movingInAndBack(Peer peer) throws IOException {
    try (var other = peer.start("--repl-diskless-sync-delay", "0");
        var old = RespClient.connect(other.port());
        var server = new TestServer(InstantSource.system(), "--dir", dir.toString())) {
      RespClient mayfly = server.connect();
      Dataset.fill(old);
      follow("Moving in", old, mayfly);
      assertThat(mayfly.text("SET", "written", "in Mayfly")).isEqualTo("OK");
      var expected = contents(mayfly);
      follow("Moving back", old, mayfly);
      assertThat(contents(old)).isEqualTo(expected).containsKey("0:stream");
      assertThat(old.text("SET", "written", "there")).isEqualTo("OK");
    }
  }

  @Test
  void sentinelPromotesAReplicaWhileLettuceKeepsWorking() throws IOException {
    try (var primary = new TestServer(InstantSource.system(), "--dir", dir.toString());
        var replica =
            new TestServer(
                InstantSource.system(),
                "--dir",
                dir.toString(),
                "--replicaof",
                "127.0.0.1",
                Integer.toString(primary.port()))) {
      await(() -> "up".equals(replica.info("master_link_status")));
      // One Sentinel, and a short wait, in place of the page's three and five seconds.
      Path file =
          Files.write(
              dir.resolve("sentinel.conf"),
              section("Failover by Sentinel")
                  .lines()
                  .filter(line -> line.startsWith("sentinel "))
                  .map(
                      line ->
                          line.replace("6379 2", primary.port() + " 1").replace(" 5000", " 1000"))
                  .toList());
      try (var sentinel =
              ServerProcess.start(
                  List.of(Peer.VALKEY.program("sentinel").toString(), file.toString()));
          var control = RespClient.connect(sentinel.port());
          var lettuce =
              RedisClient.create(
                  RedisURI.Builder.sentinel("127.0.0.1", sentinel.port(), "cache")
                      .withTimeout(Duration.ofSeconds(30))
                      .build());
          var connection = lettuce.connect()) {
        await(
            () ->
                control
                    .plain("SENTINEL", "REPLICAS", "cache")
                    .toString()
                    .contains("master-link-status, ok"));
        assertThat(connection.sync().incr("count")).isOne();
        assertThat(connection.sync().waitForReplication(1, 0)).isOne();

        primary.server.close();
        await(() -> !connection.isOpen());
        assertThat(connection.sync().incr("count")).isEqualTo(2);
        assertThat(replica.connect().text("INFO", "replication")).contains("role:master");
      }
    }
  }
}
