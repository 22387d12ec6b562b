package dev.mayfly.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Mayfly;
import dev.mayfly.server.TestServer;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(20)
class UnixSocketTest {
  private Path path;

  @BeforeEach
  void choosePath(@TempDir Path directory) {
    path = directory.resolve("s");
  }

  @Test
  void servesWithoutTcpAndRemovesItsFile() throws IOException {
    try (Mayfly mayfly = listening().set("unixsocketperm", "640").start()) {
      assertThat(exchange("SET a b\r\nCLIENT INFO\r\n"))
          .startsWith("+OK\r\n")
          .contains(" addr=" + path + ":0 laddr=" + path + ":0 ", " flags=U ");
      assertThat(mayfly.call("GET", "a")).isEqualTo("b");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .isEqualTo("rw-r-----");
      assertThatThrownBy(mayfly::port).hasMessageContaining("without a port");
    }
    assertThat(path).doesNotExist();
  }

  @Test
  void needsThePasswordEvenAfterReset() throws IOException {
    try (var _ = listening().set("requirepass", "secret").start()) {
      assertThat(exchange("GET a\r\nAUTH secret\r\nGET a\r\nRESET\r\nGET a\r\n").lines())
          .containsExactly(
              "-NOAUTH Authentication required.",
              "+OK",
              "$-1",
              "+RESET",
              "-NOAUTH Authentication required.");
    }
  }

  @Test
  void replacesAStaleSocket() throws IOException {
    try (var stale = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      stale.bind(UnixDomainSocketAddress.of(path));
    }
    try (var _ = listening().start()) {
      assertThat(exchange("PING\r\n")).isEqualTo("+PONG\r\n");
    }
  }

  @Test
  void refusesWhatItCannotDoSafely() throws IOException {
    assertThatThrownBy(listening().set("unixsocketgroup", "no-such-group")::start)
        .hasMessageContaining("no-such-group");
    Files.writeString(path, "data");
    assertThatThrownBy(listening()::start).hasMessageContaining("is not a socket");
    assertThat(path).hasContent("data");
    assertThatThrownBy(() -> new TestServer("--unixsocket", path + "x".repeat(100)))
        .hasMessageContaining("longer than");
    assertThatThrownBy(() -> new TestServer("--unixsocketperm", "778"))
        .hasMessageContaining("octal");
  }

  private Mayfly.Builder listening() {
    return Mayfly.builder().set("unixsocket", path.toString());
  }

  private String exchange(String requests) throws IOException {
    try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      Channels.newOutputStream(socket).write(requests.getBytes(US_ASCII));
      socket.shutdownOutput();
      return new String(Channels.newInputStream(socket).readAllBytes(), US_ASCII);
    }
  }
}
