package dev.mayfly.server.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AclTest {
  @TempDir Path directory;

  @Test
  void theGateStandsOnlyWhileSomebodyIsRestricted() {
    try (TestServer server = new TestServer()) {
      var gates = server.server.core().gates;
      server.run("ACL SETUSER admin on >pw ~* &* +@all");
      assertThat(gates.all()).isEmpty();
      server.run("ACL SETUSER u on >pw +ping");
      assertThat(gates.all()).hasSize(1);
      RespClient client = logIn(server, "u");
      assertThat(server.run("CLIENT LIST USER u").toString()).contains(" user=u ").hasLineCount(1);
      server.run("ACL DELUSER u");
      TestServer.await(() -> gates.all().length == 0);
      assertThatThrownBy(() -> client.plain("PING")).isInstanceOf(RuntimeException.class);
    }
  }

  @Test
  void requirepassIsTheDefaultUsersPassword() {
    try (TestServer server = new TestServer()) {
      server.run("ACL SETUSER default >first");
      RespClient client = server.connect();
      assertThat(client.plain("PING").toString()).startsWith("-NOAUTH");
      assertThat(client.plain("AUTH", "first")).isEqualTo("OK");
      server.run("CONFIG SET requirepass second");
      assertThat(client.plain("AUTH", "first").toString()).startsWith("-WRONGPASS");
      assertThat(client.plain("AUTH", "second")).isEqualTo("OK");
      server.run("ACL SETUSER default nopass off");
      client.plain("RESET");
      assertThat(client.plain("HELLO", "2").toString()).startsWith("-NOAUTH");
    }
  }

  @Test
  void losingAChannelEndsItsSubscribers() {
    try (TestServer server = new TestServer()) {
      server.run("ACL SETUSER u on >pw +@all &a &b");
      logIn(server, "u").plain("SUBSCRIBE", "a");
      logIn(server, "u").plain("SUBSCRIBE", "b");
      server.run("ACL SETUSER u resetchannels &b");
      assertThat(server.run("CLIENT LIST USER u").toString()).hasLineCount(1);
      TestServer.await(() -> server.run("PUBLISH a x").equals(0L));
      assertThat(server.run("PUBLISH b x")).isEqualTo(1L);
    }
  }

  @Test
  void aBlockedCommandIsCheckedAgainWhenItWakes() {
    try (TestServer server = new TestServer()) {
      server.run("ACL SETUSER u on >pw +@all ~*");
      RespClient client = logIn(server, "u");
      client.send("BLPOP", "list", "0").flush();
      TestServer.await(() -> server.info("blocked_clients").equals("1"));
      server.run("ACL SETUSER u resetkeys");
      server.run("RPUSH list x");
      assertThat(client.read().toString()).contains("NOPERM");
      assertThat(server.run("LLEN list")).isEqualTo(1L);
    }
  }

  @Test
  void noOptionReachesAKeyOutsideThePatterns() {
    try (var own = new TestServer()) {
      own.run("ACL SETUSER u on nopass +@all ~ok* ~STREAMS");
      own.run("GEOADD okgeo 1 1 a");
      own.run("XGROUP CREATE secret STREAMS 0 MKSTREAM");
      own.run("AUTH u x");
      for (String line :
          List.of(
              "GEORADIUS okgeo 1 1 10 km STORE ok STORE secret",
              "XREADGROUP COUNT 1 GROUP STREAMS ok STREAMS secret >",
              "SORT okgeo ALPHA STORE ok STORE secret",
              "SORT_RO okgeo BY nosort GET secret*",
              "MIGRATE 127.0.0.1 0 ok 0 100 AUTH KEYS KEYS secret",
              "RULE SET secret TTL 1s EXPIRELOG oklog")) {
        assertThat(own.run(line))
            .as(line)
            .asString()
            .matches("-(NOPERM.*|ERR syntax error|.*insufficient ACL.*)");
      }
      assertThat(own.run("RULE SET ok TTL 1h")).isEqualTo("OK");
    }
  }

  @Test
  void copyAndMoveNeedBothDatabases() {
    try (TestServer server = new TestServer()) {
      server.run("ACL SETUSER u on >pw +@all ~* db=1");
      RespClient client = logIn(server, "u");
      assertThat(client.plain("COPY", "a", "b", "DB", "1").toString()).startsWith("-NOPERM");
      assertThat(client.plain("MOVE", "a", "1").toString()).startsWith("-NOPERM");
      client.plain("SELECT", "1");
      assertThat(client.plain("COPY", "a", "b", "DB", "0").toString()).startsWith("-NOPERM");
      assertThat(client.plain("COPY", "a", "b")).isEqualTo(0L);
    }
  }

  @Test
  void theLogMergesRepeatsAndHoldsNoPassword() {
    try (TestServer server = new TestServer("--acllog-max-len", "3")) {
      server.run("ACL SETUSER u on >pw +@all");
      RespClient client = logIn(server, "u");
      client.plain("GET", "old");
      client.plain("GET", "key");
      client.plain("AUTH", "u", "hunter2");
      client.plain("EVAL", "redis.call('publish', 'news', 1)", "0");
      client.plain("GET", "key");
      List<?> log = (List<?>) server.run("ACL LOG");
      assertThat(log.stream().map(entry -> ((List<?>) entry).subList(0, 10).toString()))
          .containsExactly(
              "[count, 2, reason, key, context, toplevel, object, key, username, u]",
              "[count, 1, reason, channel, context, lua, object, news, username, u]",
              "[count, 1, reason, auth, context, toplevel, object, AUTH, username, u]");
      assertThat(log.toString()).doesNotContain("hunter2");
      assertThat(server.info("acl_access_denied_key")).isEqualTo("3");
      server.run("ACL LOG RESET");
      assertThat((List<?>) server.run("ACL LOG")).isEmpty();
    }
  }

  @Test
  void theFileLoadsWholeOrNotAtAll() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("users.acl"),
            "\uFEFF# staff\r\n\r\nuser u on >pw\t+get ~\"a (+set ~b)\r\n");
    try (TestServer server = new TestServer("--aclfile", file.toString(), "--requirepass", "pw")) {
      assertThat(server.run("PING").toString()).startsWith("-NOAUTH");
      server.run("AUTH pw");
      Object users = server.run("ACL LIST");
      assertThat(server.run("ACL SAVE")).isEqualTo("OK");
      server.run("ACL SETUSER u +del");
      server.run("ACL SETUSER other");
      assertThat(server.run("ACL LOAD")).isEqualTo("OK");
      assertThat(server.run("ACL LIST")).isEqualTo(users);

      Files.writeString(file, "user v on\nuser w hunter2\nuser v\n");
      assertThat(server.run("ACL LOAD").toString())
          .contains(":2: Syntax error", ":3: Duplicate user")
          .doesNotContain("hunter2");
      assertThat(server.run("ACL LIST")).isEqualTo(users);
    }
  }

  @Test
  void directivesSurviveARewriteAsHashes() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("mayfly.conf"), "user u on >hunter2 ~caf\u00e9* +get (+set ~b)\n");
    Config config = Config.load(file);
    try (TestServer server = new TestServer()) {
      Users users = load(config, server);
      users.change("default", List.of("-flushall"));
      config.rewrite();
      assertThat(Files.readString(file)).doesNotContain("hunter2");
      assertThat(load(Config.load(file), server).all().stream().map(User::line))
          .hasSize(2)
          .isEqualTo(users.all().stream().map(User::line).toList());
    }
  }

  @Test
  void badUsersStopTheStart() {
    assertThatThrownBy(() -> new TestServer("--user", "u on <hunter2"))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("user u: ")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> new TestServer("--user", "u", "--aclfile", "users.acl"))
        .hasMessageContaining("together");
    assertThatThrownBy(() -> new TestServer("--aclfile", directory.resolve("none").toString()))
        .hasMessageContaining("No such file");
  }

  @Test
  void aReplicaLogsInAsPrimaryuserAndAppliesWhatItsOwnUsersMayNot() {
    try (TestServer primary =
            new TestServer(
                "--dir", directory.toString(), "--user", "copier on >pw +psync +replconf +ping");
        TestServer replica =
            new TestServer(
                "--primaryuser",
                "copier",
                "--primaryauth",
                "pw",
                "--dir",
                directory.toString(),
                "--dbfilename",
                "replica.rdb")) {
      primary.run("CONFIG SET requirepass other");
      replica.run("ACL SETUSER default -@write");
      replica.run("REPLICAOF 127.0.0.1 " + primary.port());
      TestServer.await(() -> replica.info("master_link_status").equals("up"));
      primary.run("SET a 1");
      TestServer.await(() -> "1".equals(replica.run("GET a")));
      assertThat(primary.run("CLIENT LIST TYPE replica").toString()).contains(" user=copier ");
    }
  }

  private static Users load(Config config, TestServer server) {
    Users users = new Users(config, server.server.core().commands(), () -> {});
    new UserSource(config, users).load();
    return users;
  }

  private static RespClient logIn(TestServer server, String user) {
    RespClient client = server.connect();
    assertThat(client.plain("AUTH", user, "pw")).isEqualTo("OK");
    return client;
  }
}
