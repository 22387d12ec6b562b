package dev.mayfly.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.testkit.Peer;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RespClientTest {
  @Test
  void keepsEveryTypeApart() {
    try (var valkey = Peer.VALKEY.start("--enable-debug-command", "yes");
        var client = RespClient.connect(valkey.port())) {
      assertThat(Replies.fields(client.call("HELLO", 3))).containsEntry("proto", 3L);
      assertThat(client.call("PING")).isEqualTo("PONG");
      assertThat(client.call("ECHO", "é")).isEqualTo(Bulk.of("é"));
      assertThat(client.call("GET", "missing")).isNull();
      assertThat(client.call("RENAME", "a", "b")).isEqualTo(new ErrorReply("ERR no such key"));
      assertThat(sample(client, "double")).isEqualTo(3.141);
      assertThat(sample(client, "true")).isEqualTo(true);
      assertThat(sample(client, "bignum")).isInstanceOf(BigInteger.class);
      assertThat(sample(client, "array")).isEqualTo(List.of(0L, 1L, 2L));
      assertThat(sample(client, "set")).isEqualTo(Set.of(0L, 1L, 2L));
      assertThat(sample(client, "map")).isEqualTo(Map.of(0L, false, 1L, true, 2L, false));
      assertThat(sample(client, "verbatim")).isInstanceOf(Verbatim.class);
      assertThat(sample(client, "attrib")).isInstanceOf(Bulk.class);
      assertThat(client.call("SUBSCRIBE", "news"))
          .isEqualTo(new Push(List.of(Bulk.of("subscribe"), Bulk.of("news"), 1L)));
    }
  }

  @Test
  void pipelinesBinaryWordsAndTimesOut() {
    byte[] binary = {(byte) 0xff, '\r', '\n', 0};
    try (var valkey = Peer.VALKEY.start();
        var client = RespClient.connect(valkey.port())) {
      client.send("SET", binary, binary).send("GET", binary).send("RPUSH", "list", "a", 2);
      assertThat(client.readLine()).isEqualTo("+OK");
      assertThat(client.read()).isEqualTo(new Bulk(binary));
      assertThat(client.read()).isEqualTo(2L);
      assertThat(client.plain("LRANGE", "list", 0, -1)).isEqualTo(List.of("a", "2"));
      assertThatThrownBy(() -> client.text("GET", "list")).hasMessageStartingWith("WRONGTYPE");
      client.setTimeout(Duration.ofMillis(20));
      assertThatThrownBy(client::read).hasCauseInstanceOf(SocketTimeoutException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"HTTP/1.1 400\r\n", ":x\r\n", "$-2\r\n", "$1\r\nab\r\n", "=1\r\na\r\n"})
  void refusesWhatIsNotResp(String reply) {
    assertThatThrownBy(() -> parse(reply)).isInstanceOf(ProtocolException.class);
  }

  @Test
  void trustsNoAnnouncedSize() throws IOException {
    assertThatThrownBy(() -> parse("*2000000000\r\n$2000000000\r\nab"))
        .isInstanceOf(EOFException.class);
    assertThatThrownBy(() -> parse("*1\r\n".repeat(100_000))).hasMessageContaining("nested");
    assertThat(parse(",-inf\r\n")).isEqualTo(Double.NEGATIVE_INFINITY);
  }

  private static Object sample(RespClient client, String type) {
    return client.call("DEBUG", "PROTOCOL", type);
  }

  private static Object parse(String reply) throws IOException {
    return new RespReader(new ByteArrayInputStream(reply.getBytes(UTF_8))).read();
  }
}
