package dev.mayfly.server.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.Parity;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Peer;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandLogTest {
  @Test
  void repliesAndErrorsAreValkeys() {
    try (var parity = new Parity()) {
      parity.check(
          """
          CONFIG SET slowlog-log-slower-than -1
          SLOWLOG RESET
          SLOWLOG GET
          SLOWLOG GET -2
          SLOWLOG GET x
          SLOWLOG GET 1 2
          COMMANDLOG GET 1 nothing
          COMMANDLOG LEN nothing
          CONFIG SET slowlog-log-slower-than 0 slowlog-max-len 3
          PING
          SLOWLOG LEN
          COMMANDLOG LEN slow
          COMMANDLOG LEN SLOW
          CONFIG GET commandlog-slow-execution-max-len
          COMMANDLOG RESET slow
          SLOWLOG LEN
          LATENCY LATEST
          LATENCY HISTORY nothing
          LATENCY GRAPH nothing
          LATENCY RESET nothing
          LATENCY HISTOGRAM nothing
          CONFIG SET latency-tracking-info-percentiles 50.0
          CONFIG GET latency-tracking-info-percentiles
          CONFIG SET latency-tracking-info-percentiles 101
          CONFIG SET latency-tracking-info-percentiles a
          MULTI
          MONITOR
          EXEC
          """);
    }
  }

  @Test
  void entriesAreValkeys() {
    try (var valkey = Peer.VALKEY.start();
        var theirs = RespClient.connect(valkey.port());
        var mayfly = new TestServer()) {
      assertThat(logsOfOneSession(mayfly.connect())).isEqualTo(logsOfOneSession(theirs));
    }
  }

  @Test
  void aBlockedCommandIsLoggedAndCountedWhenItEnds() {
    try (var server = new TestServer("--slowlog-log-slower-than", "0")) {
      RespClient served = server.connect().send("BLPOP", "fed", 0).flush();
      RespClient timedOut = server.connect().send("BRPOP", "empty", 1).flush();
      TestServer.await(() -> server.info("blocked_clients").equals("2"));
      assertThat(server.run("SLOWLOG GET -1")).asString().doesNotContain("POP");

      server.run("RPUSH fed job");
      server.advance(1001);
      served.read();
      timedOut.read();
      assertThat(server.run("SLOWLOG GET -1"))
          .asString()
          .containsOnlyOnce("BLPOP")
          .containsOnlyOnce("BRPOP");
      assertThat(served.text("CLIENT", "INFO")).contains("tot-cmds=1");
    }
  }

  @Test
  void onlySlowCommandsAreLoggedWithTheirClient() {
    try (var server = new TestServer("--slowlog-log-slower-than", "60000000")) {
      RespClient client = server.connect();
      client.text("CLIENT", "SETNAME", "reports");
      assertThat(client.number("SLOWLOG", "LEN")).isZero();
      client.text("CONFIG", "SET", "slowlog-log-slower-than", 1000);
      client.call("EVAL", "for i = 1, 1e7 do end", 0);
      List<Object> entry = Replies.list(Replies.list(client.plain("SLOWLOG", "GET", 1)).getFirst());
      assertThat(entry.get(1)).isEqualTo(server.nowMillis() / 1000);
      assertThat((Long) entry.get(2)).isGreaterThanOrEqualTo(1000);
      assertThat(entry)
          .endsWith(
              List.of("EVAL", "for i = 1, 1e7 do end", "0"),
              "127.0.0.1:" + client.socket().getLocalPort(),
              "reports");
    }
  }

  @Test
  void noLogHoldsAPassword() {
    try (var server =
        new TestServer("--slowlog-log-slower-than", "0", "--commandlog-request-larger-than", "0")) {
      server.run("AUTH hunter2");
      server.run("AUTH a hunter2 b");
      server.run("AUHT hunter2");
      server.run("HELLO 2 SETNAME x auth default hunter2");
      server.run("CONFIG SETT requirepass hunter2");
      server.run("CONFIG SET odd masterauth hunter2");
      server.run("ACL SETUSER someone >hunter2");
      server.run("MIGRATE 127.0.0.1 " + server.port() + " missing 0 10 AUTH2 default hunter2");
      server.run("MULTI");
      server.run("CONFIG SET maxclients 50 RequirePass hunter2");
      server.run("EXEC");
      server.run("AUTH hunter2");
      for (String log : List.of("slow", "large-request")) {
        assertThat(server.run("COMMANDLOG GET -1 " + log).toString())
            .contains("[CONFIG, SET, maxclients, 50, RequirePass, (redacted)]")
            .doesNotContain("hunter2");
      }
    }
  }

  /** The words of each slow entry, and the size and words of each large one. */
  private static List<Object> logsOfOneSession(RespClient client) {
    client.text(
        "CONFIG",
        "SET",
        "slowlog-log-slower-than",
        0,
        "commandlog-request-larger-than",
        200,
        "commandlog-reply-larger-than",
        200);
    client.send("SET", "k", "x".repeat(300)).send("GET", "k").send("GET", "k");
    client.send((Object[]) ("DEL" + " key".repeat(32)).split(" ", -1));
    client.send("MULTI").send("INCR", "n").send("EXEC");
    client.send("EVAL", "return redis.call('ping')", 0);
    for (int i = 0; i < 8; i++) {
      client.read();
    }
    var replies = fields(client, "large-reply", 2);
    return List.of(replies, fields(client, "large-request", 2), fields(client, "slow", 3));
  }

  private static List<List<Object>> fields(RespClient client, String log, int from) {
    return Replies.list(client.plain("COMMANDLOG", "GET", -1, log)).stream()
        .map(entry -> Replies.list(entry).subList(from, 4))
        .toList();
  }
}
