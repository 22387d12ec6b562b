package dev.mayfly.server.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.Server;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.doctor.DoctorCommand;
import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final String CERTIFICATES =
      """
      new() { name=$1; shift; openssl req -x509 -nodes -days 2 -keyout $name.key -out $name.crt "$@"; }
      ec='-newkey ec -pkeyopt ec_paramgen_curve:P-256'
      new ca -subj /CN=ca $ec
      new server -subj /CN=server -addext subjectAltName=IP:127.0.0.1 $ec -CA ca.crt -CAkey ca.key
      new client -subj /CN=client -newkey rsa:2048 -CA ca.crt -CAkey ca.key
      new impostor -subj /CN=ca $ec
      new twins -subj '/O=CN=client/CN=ada/CN=client' $ec -CA ca.crt -CAkey ca.key \
        -addext subjectAltName=DNS:client,URI:spiffe://a/off,URI:spiffe://a/b
      openssl pkey -in server.key -traditional -out sec1.key
      openssl pkey -in client.key -traditional -out pkcs1.key
      openssl pkcs8 -topk8 -in server.key -passout pass:sesame -out locked.key
      mkdir authorities && cp ca.crt authorities
      """;

  @TempDir static Path files;
  private int port;

  @BeforeAll
  static void makeCertificates() throws Exception {
    Process openssl =
        new ProcessBuilder("sh", "-ec", CERTIFICATES)
            .directory(files.toFile())
            .redirectErrorStream(true)
            .start();
    List<String> output = openssl.inputReader().readAllLines();
    assertThat(openssl.waitFor()).as("%s", output).isZero();
  }

  @BeforeEach
  void choosePort() {
    port = ServerProcess.freePort();
  }

  @Test
  void portZeroLeavesOnlyTls() throws Exception {
    try (Server server =
            Server.start(
                Config.fromArguments(List.of(flags("--port", "0", "--save", "", "--threads", "1"))),
                InstantSource.system());
        RespClient client = connect("client")) {
      assertThat(server.port()).isZero();
      String value = "v".repeat(1 << 20);
      assertThat(client.plain("SET", "k", value)).isEqualTo("OK");
      assertThat(client.text("GET", "k")).isEqualTo(value);
    }
  }

  @Test
  void checksClientCertificatesAsAsked() throws Exception {
    try (TestServer server = start()) {
      assertThat(List.of(admits("client"), admits(""), admits("impostor")))
          .containsExactly(true, false, false);
      server.run("CONFIG SET tls-auth-clients optional");
      assertThat(List.of(admits("client"), admits(""), admits("impostor")))
          .containsExactly(true, true, false);
      server.run("CONFIG SET tls-auth-clients no");
      assertThat(admits("impostor")).isTrue();
      try (RespClient plain = RespClient.connect(port)) {
        assertThatThrownBy(() -> plain.call("SET", "plain", "text"))
            .isInstanceOf(RuntimeException.class);
      }
      assertThat(server.run("EXISTS plain")).isEqualTo(0L);
      TestServer.await(() -> server.info("connected_clients").equals("1"));
    }
  }

  @Test
  void aCertificateLogsInAsTheEnabledUserThatItNames() throws Exception {
    try (TestServer server = start("--tls-auth-clients", "optional")) {
      for (String user : List.of("client on", "ada on", "spiffe://a/off off", "spiffe://a/b on")) {
        server.run("ACL SETUSER " + user + " >unknown +acl|whoami");
      }
      assertThat(userOf("client")).isEqualTo("default");
      server.run("CONFIG SET tls-auth-clients-user cn requirepass secret");
      assertThat(server.run("CONFIG GET tls-auth-clients-user")).asString().contains("CN");
      assertThat(userOf("client")).isEqualTo("client");
      assertThat(userOf("twins")).isEqualTo("ada");
      assertThat(userOf("")).startsWith("-NOAUTH");
      server.run("ACL SETUSER client off");
      assertThat(userOf("client")).startsWith("-NOAUTH");
      assertThat(server.run("ACL LOG")).asString().contains("tls-cert", "username, client");
      assertThat(server.info("acl_access_denied_tls_cert")).isEqualTo("1");
      server.run("CONFIG SET tls-auth-clients-user URI");
      assertThat(userOf("twins")).isEqualTo("spiffe://a/b");
      server.run("CONFIG SET tls-auth-clients no");
      assertThat(userOf("twins")).startsWith("-NOAUTH");
    }
  }

  @Test
  void changedFilesAreLoadedAfterTheIntervalOnceTheyFit() throws Exception {
    renew("crt", "server");
    renew("key", "server");
    try (TestServer server =
        start(
            "--tls-cert-file",
            "live.crt",
            "--tls-key-file",
            "live.key",
            "--tls-auto-reload-interval",
            "60")) {
      String serial = server.info("tls_server_cert_serial");
      renew("crt", "client");
      server.advance(60_000);
      assertThat(serverName()).isEqualTo("CN=server");
      renew("key", "client");
      server.advance(59_999);
      assertThat(server.info("tls_server_cert_serial")).isEqualTo(serial);
      server.advance(1);
      TestServer.await(() -> !server.info("tls_server_cert_serial").equals(serial));
      assertThat(serverName()).isEqualTo("CN=client");
      assertThat(Long.parseLong(server.info("tls_server_cert_expires_in_seconds")))
          .isBetween(47 * 3600L, 48 * 3600L - 120);
    }
  }

  @Test
  void theDoctorShowsACertificate() {
    try (var _ = start("--maxmemory", "64mb")) {
      String url = "rediss://127.0.0.1:" + port;
      String authority = "--cacert=" + files.resolve("ca.crt");
      assertThat(DoctorCommand.run(url, authority)).isEqualTo(2);
      assertThat(
              DoctorCommand.run(
                  url,
                  authority,
                  "--cert=" + files.resolve("client.crt"),
                  "--key=" + files.resolve("client.key")))
          .isZero();
    }
  }

  @Test
  void keepsToTheChosenVersionAndCiphers() throws Exception {
    try (var _ =
            start(
                "--tls-protocols",
                "tlsv1.2",
                "--tls-ciphers",
                "ECDHE-ECDSA-CHACHA20-POLY1305:ECDHE-RSA-AES128-GCM-SHA256");
        RespClient client = connect("client")) {
      assertThat(client.plain("PING")).isEqualTo("PONG");
      assertThat(((SSLSocket) client.socket()).getSession().getCipherSuite())
          .isEqualTo("TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256");
    }
  }

  @Test
  void answersAClientThatHasStoppedSending() throws Exception {
    try (var _ = start();
        RespClient client = connect("client")) {
      client.socket().getOutputStream().write("PING\r\n".getBytes(StandardCharsets.US_ASCII));
      client.socket().shutdownOutput();
      assertThat(client.socket().getInputStream()).hasContent("+PONG\r\n");
    }
  }

  @Test
  void dropsAClientThatDoesNotRead() throws Exception {
    try (TestServer server = start("--client-output-buffer-limit", "pubsub 1mb 0 0");
        RespClient subscriber = connect("client")) {
      subscriber.call("SUBSCRIBE", "news");
      String message = "m".repeat(64 << 10);
      TestServer.await(() -> server.call("PUBLISH", "news", message).equals(0L));
      assertThat(server.info("client_output_buffer_limit_disconnections")).isEqualTo("1");
    }
  }

  @Test
  void aFullServerHangsUp() throws Exception {
    try (TestServer server = start("--maxclients", "1")) {
      assertThat(server.run("PING")).isEqualTo("PONG");
      assertThat(admits("client")).isFalse();
      assertThat(server.info("rejected_connections")).isEqualTo("1");
    }
  }

  @Test
  void readsEachFormOfKeyAndRenewedFiles() throws Exception {
    Files.writeString(
        files.resolve("both.pem"),
        "\uFEFF" + (text("sec1.key") + text("server.crt")).replace("\n", "\r\n"));
    try (TestServer server =
        start(
            "--tls-cert-file",
            "both.pem",
            "--tls-key-file",
            "both.pem",
            "--tls-ca-cert-file",
            "",
            "--tls-ca-cert-dir",
            "authorities")) {
      assertThat(serverName()).isEqualTo("CN=server");
      assertThat(
              server.run("CONFIG SET tls-key-file locked.key tls-key-file-pass wrong").toString())
          .contains("passphrase");
      assertThat(server.run("CONFIG SET tls-key-file locked.key tls-key-file-pass sesame"))
          .isEqualTo("OK");
      assertThat(server.run("CONFIG SET tls-key-file impostor.key").toString())
          .contains("does not match");
      assertThat(server.run("CONFIG SET tls-key-file both.pem")).isEqualTo("OK");
      assertThat(serverName()).isEqualTo("CN=server");
      Files.writeString(files.resolve("both.pem"), text("client.crt") + text("pkcs1.key"));
      assertThat(server.run("CONFIG SET tls-cert-file both.pem")).isEqualTo("OK");
      assertThat(serverName()).isEqualTo("CN=client");
    }
  }

  @Test
  void namesTheSettingThatIsWrong() {
    assertThatThrownBy(() -> start("--tls-cert-file", ""))
        .hasMessageContaining("needs tls-cert-file");
    assertThatThrownBy(() -> start("--tls-key-file", "absent"))
        .hasMessageContaining("read tls-key-file");
    assertThatThrownBy(() -> start("--tls-ca-cert-file", ""))
        .hasMessageContaining("need tls-ca-cert-file");
    assertThatThrownBy(() -> start("--tls-ca-cert-file", "ca.key"))
        .hasMessageContaining("no PEM certificate");
    assertThatThrownBy(() -> start("--tls-ciphers", "DEFAULT:!MEDIUM"))
        .hasMessageContaining("'DEFAULT'");
    assertThatThrownBy(() -> start("--tls-protocols", "TLSv1.1"))
        .hasMessageContaining("TLSv1.2 and TLSv1.3");
  }

  @Test
  void replicatesFromATrustedPrimary(@TempDir Path replicaFiles) throws Exception {
    for (String name : List.of("server.crt", "server.key", "ca.crt")) {
      Files.copy(files.resolve(name), replicaFiles.resolve(name));
    }
    String replicaPort = Integer.toString(ServerProcess.freePort());
    try (TestServer primary = start();
        TestServer replica =
            start(
                "--dir",
                replicaFiles.toString(),
                "--tls-port",
                replicaPort,
                "--tls-replication",
                "yes")) {
      primary.call("SET", "before", "v".repeat(500_000));
      replica.run("REPLICAOF 127.0.0.1 " + port);
      TestServer.await(() -> "up".equals(replica.info("master_link_status")));
      primary.run("SET after 1");
      TestServer.await(() -> replica.run("EXISTS before after").equals(2L));
      assertThat(primary.info("slave0")).contains("port=" + replicaPort);

      replica.run("REPLICAOF NO ONE");
      replica.call("CONFIG", "SET", "tls-ca-cert-file", files.resolve("impostor.crt").toString());
      try (RespClient plain = RespClient.connect(port)) {
        var secure =
            (SSLSocket)
                replica
                    .server
                    .core()
                    .service(Tls.class)
                    .towardsPrimary(plain.socket(), "127.0.0.1");
        assertThatThrownBy(secure::startHandshake).hasMessageContaining("PKIX");
      }
    }
  }

  private TestServer start(String... more) {
    // With port 0, there would be no plain port for the test's own connection.
    return new TestServer(
        flags(
            Stream.concat(
                    Stream.of("--port", Integer.toString(ServerProcess.freePort())),
                    Stream.of(more))
                .toArray(String[]::new)));
  }

  private String[] flags(String... more) {
    Stream<String> usual =
        Stream.of(
            "--dir",
            files.toString(),
            "--tls-port",
            Integer.toString(port),
            "--tls-cert-file",
            "server.crt",
            "--tls-key-file",
            "server.key",
            "--tls-ca-cert-file",
            "ca.crt");
    return Stream.concat(usual, Stream.of(more)).toArray(String[]::new);
  }

  private boolean admits(String identity) throws Exception {
    try (RespClient client = connect(identity)) {
      return client.plain("PING").equals("PONG");
    } catch (UncheckedIOException refused) {
      return false;
    }
  }

  private String userOf(String identity) throws Exception {
    try (RespClient client = connect(identity)) {
      return String.valueOf(client.plain("ACL", "WHOAMI"));
    }
  }

  private static void renew(String kind, String identity) throws IOException {
    Files.writeString(files.resolve("live." + kind), text(identity + "." + kind));
  }

  private String serverName() throws Exception {
    try (RespClient client = connect("client")) {
      assertThat(client.plain("PING")).isEqualTo("PONG");
      return ((SSLSocket) client.socket()).getSession().getPeerPrincipal().getName();
    }
  }

  /** With an empty {@code identity}, the client has no certificate. */
  private RespClient connect(String identity) throws Exception {
    Credentials own =
        identity.isEmpty()
            ? null
            : Credentials.read(files.resolve(identity + ".crt"), files.resolve(identity + ".key"));
    SSLContext context = Credentials.context(own, Pem.certificates(files.resolve("ca.crt")));
    return new RespClient(
        context
            .getSocketFactory()
            .createSocket(RespClient.connect(port).socket(), "127.0.0.1", port, true));
  }

  private static String text(String name) throws IOException {
    return Files.readString(files.resolve(name));
  }
}
