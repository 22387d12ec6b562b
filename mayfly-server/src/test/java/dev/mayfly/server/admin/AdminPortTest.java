package dev.mayfly.server.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.doctor.Keys;
import dev.mayfly.testkit.ServerProcess;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The admin port inside a Mayfly. */
class AdminPortTest {
  private final int port = ServerProcess.freePort();
  private final String[] flags = {
    "--admin-port", "" + port, "--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lfu"
  };
  @AutoClose final TestServer server = new TestServer(flags);
  @AutoClose final HttpClient http = HttpClient.newHttpClient();

  @Test
  void lookingChangesNoFigureAndAppearsInNoLog() throws Exception {
    RespClient monitor = server.connect();
    Keys.healthy(monitor, "product:", 500);
    server.run("CONFIG SET slowlog-log-slower-than 0");
    server.run("SLOWLOG RESET"); // on a busy machine, filling may have been slow
    monitor.text("MONITOR");
    assertThat(get("/api/doctor").body()).contains("\"sampled_keys\":500", "\"findings\":[]");
    assertThat(get("/metrics").body())
        .contains(
            "\nmayfly_hits_total 0.0\n",
            "\nmayfly_commands_total 503.0\n",
            "\nmayfly_errors_total 0.0\n")
        .doesNotContain("pttl", "\"info\"");
    assertThat(server.run("SLOWLOG LEN")).isEqualTo(2L);
    server.run("ECHO first");
    assertThat(Replies.text(monitor.read())).endsWith("\"first\"");
  }

  @Test
  void needsTheServersPassword() throws Exception {
    assertThat(get("/healthz").statusCode()).isEqualTo(200);
    server.run("CONFIG SET requirepass pw");
    for (String path : List.of("/", "/healthz", "/metrics", "/api/live", "/api/doctor")) {
      assertThat(get(path).statusCode()).isEqualTo(401);
      assertThat(send(request(path).header("Authorization", "Basic Om5v")).statusCode())
          .isEqualTo(401);
      assertThat(send(request(path).header("Authorization", "Basic OnB3")).statusCode())
          .isEqualTo(200);
    }
  }

  @Test
  void theSharedReportIsOnlyForThoseWhoCouldMakeIt() throws Exception {
    server.run("SET secret:1 v");
    assertThat(get("/api/doctor").body()).contains("secret:");
    String asUser = "Basic dTpwdw=="; // u:pw
    for (String lack : List.of("-info", "-scan", "-pttl", "db=1", "resetkeys ~cart:*", "+ping")) {
      server.run("ACL SETUSER u reset on >pw +@all %R~* " + lack);
      assertThat(send(request("/api/doctor").header("Authorization", asUser)).statusCode())
          .as(lack)
          .isEqualTo(lack.equals("+ping") ? 200 : 403);
    }
  }

  @Test
  void aPortInUseStopsTheStartAndClosingFreesIt() {
    assertThatThrownBy(() -> new TestServer(flags))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("cannot open the admin port 127.0.0.1:" + port);
    server.close();
    assertThatThrownBy(() -> get("/healthz")).isInstanceOf(ConnectException.class);
  }

  private HttpResponse<String> get(String path) throws Exception {
    return send(request(path));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
