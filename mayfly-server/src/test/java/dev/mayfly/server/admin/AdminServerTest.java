package dev.mayfly.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.doctor.Keys;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The HTTP side needs nothing but commands, so a Valkey can stand behind it. */
class AdminServerTest {
  @AutoClose final ServerProcess valkey = Peer.VALKEY.start();
  @AutoClose final RespClient client = RespClient.connect(valkey.port());
  @AutoClose final AdminServer admin = listen(0);

  @Test
  void servesMetricsHealthAndEveryFileOfThePage() throws IOException {
    Keys.healthy(client, "product:", 3);
    client.call("GET", "missing");
    assertThat(get("/healthz")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\nok\n");
    assertThat(get("/metrics?x=1"))
        .contains("# TYPE mayfly_misses_total counter\nmayfly_misses_total 1.0\n")
        .contains("mayfly_keys_with_ttl{db=\"0\"} 3.0\n")
        .contains("mayfly_command_calls_total{command=\"set\"} 3.0\n");
    for (String path : Asset.BY_PATH.keySet()) {
      assertThat(get(path)).startsWith("HTTP/1.1 200").contains("default-src 'self'");
    }
  }

  @Test
  void isBehindThePasswordAsSoonAsThereIsOne() throws IOException {
    client.text("CONFIG", "SET", "requirepass", "pä:ss");
    for (String path : List.of("/", "/metrics", "/healthz", "/api/live", "/api/doctor")) {
      assertThat(get(path)).startsWith("HTTP/1.1 401").contains("www-authenticate: Basic");
      assertThat(get(path, basic("default:wrong"))).startsWith("HTTP/1.1 401");
      assertThat(get(path, "Authorization: Basic %%%")).startsWith("HTTP/1.1 401");
      assertThat(get(path, basic("default:pä:ss"))).startsWith("HTTP/1.1 200");
      assertThat(get(path, basic(":pä:ss"))).startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void aUserSeesNoMoreThanTheirPermissionsAllow() throws IOException {
    Keys.immortal(client, "secret:", 10);
    assertThat(get("/api/doctor")).contains("secret:");
    client.text("ACL", "SETUSER", "scraper", "on", ">pw", "+info");
    assertThat(get("/metrics", basic("scraper:pw"))).startsWith("HTTP/1.1 200");
    assertThat(get("/api/doctor", basic("scraper:pw")))
        .startsWith("HTTP/1.1 403")
        .doesNotContain("secret:");
  }

  @Test
  void aForeignHostNameNeedsThePassword() throws IOException {
    String request = "GET / HTTP/1.0\r\nHost: %s\r\n" + basic("default:pw") + "\r\n\r\n";
    assertThat(exchange(request.formatted("cache.example:80"))).contains(" 403 ");
    assertThat(exchange(request.formatted("[::1]:80"))).contains(" 200 ");
    client.text("CONFIG", "SET", "requirepass", "pw");
    assertThat(exchange(request.formatted("cache.example:80"))).contains(" 200 ");
  }

  @Test
  void refusesWhatItDoesNotServe() throws IOException {
    assertThat(get("/Site.class")).startsWith("HTTP/1.1 404");
    assertThat(get("/%zz/../page.js")).startsWith("HTTP/1.1 404");
    assertThat(get("/" + "x".repeat(5000))).startsWith("HTTP/1.1 400");
    assertThat(exchange("DELETE / HTTP/1.0\r\n\r\n")).startsWith("HTTP/1.1 405");
    assertThat(exchange("HEAD / HTTP/1.0\r\n\r\n")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
    assertThat(exchange("POST / HTTP/1.0\r\nContent-Length: 9999999\r\n\r\n")).contains(" 413 ");
    assertThatThrownBy(() -> listen(admin.port())).hasMessageContaining("already in use");
  }

  @Test
  void answersPipelinedRequestsInOrder() throws IOException {
    String two = "GET /metrics HTTP/1.1\r\n\r\nGET /nothing HTTP/1.1\r\n\r\n";
    String responses = exchange(two.repeat(3) + "DELETE / HTTP/1.0\r\n\r\n");
    assertThat(responses.lines().filter(line -> line.startsWith("HTTP/")))
        .map(line -> line.substring(9, 12))
        .containsExactly("200", "404", "200", "404", "200", "404", "405");
  }

  @Test
  void dropsConnectionsPastTheLimit() throws IOException {
    List<Socket> open = new ArrayList<>();
    while (open.size() <= AdminServer.MAX_CONNECTIONS) {
      open.add(connect());
    }
    assertThat(open.getLast().getInputStream().read()).isEqualTo(-1);
    for (Socket socket : open) {
      socket.close();
    }
  }

  @Test
  void visitorsShareOneReportUntilItIsStale() {
    var nanos = new AtomicLong();
    var checkups = new Checkups(nanos::get);
    Endpoint server = Endpoint.over(client);
    assertThat(checkups.latest(server).report().sampledKeys()).isZero();
    Keys.healthy(client, "product:", 3);
    nanos.addAndGet(Duration.ofSeconds(2).toNanos());
    assertThat(checkups.latest(server).ageMillis()).isEqualTo(2000);
    nanos.addAndGet(Duration.ofSeconds(2).toNanos());
    assertThat(checkups.latest(server).report().sampledKeys()).isEqualTo(3);
  }

  @Test
  void aSharedReportNeedsTheRightToScanEachOfItsDatabases() {
    var checkups = new Checkups(() -> 0);
    try (RespClient visitor = RespClient.connect(valkey.port())) {
      visitor.call("SELECT", 1);
      visitor.call("SET", "private:1", "x");
      visitor.call("ACL", "SETUSER", "tenant", "on", "nopass", "+@all", "~*", "db=0");
      checkups.latest(Endpoint.over(visitor));
      visitor.call("SELECT", 0);
      visitor.call("AUTH", "tenant", "any");
      assertThatThrownBy(() -> checkups.latest(Endpoint.over(visitor)))
          .hasMessageStartingWith("NOPERM");
    }
  }

  private AdminServer listen(int port) {
    return new AdminServer(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
        () -> Endpoint.over(RespClient.connect(valkey.port())));
  }

  private static String basic(String userAndPassword) {
    return "Authorization: Basic "
        + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
  }

  private String get(String path, String... headers) throws IOException {
    return exchange(
        "GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n%s\r\n\r\n"
            .formatted(path, String.join("\r\n", headers)));
  }

  private String exchange(String request) throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private Socket connect() throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), admin.port());
    socket.setSoTimeout(30_000);
    return socket;
  }
}
