package dev.mayfly.server.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.ServerProcess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SnapshotLimitsTest {
  private static final int KEYS = 12;
  private static final int VALUE_BYTES = 14 << 20;

  @RegisterExtension final CappedServer server = new CappedServer();

  @Test
  void largeValuesAreSavedAndLoadedOneAtATime() {
    for (int key = 0; key < KEYS; key++) {
      server.call("SETRANGE", "large:" + key, VALUE_BYTES - 1, "x");
    }
    assertThat(server.call("SAVE")).isEqualTo("OK");
    String dir = String.valueOf(server.connect().list("CONFIG", "GET", "dir").getLast());

    try (ServerProcess restarted = CappedServer.start("--threads", "4", "--dir", dir);
        RespClient client = RespClient.connect(restarted.port())) {
      for (int key = 0; key < KEYS; key++) {
        assertThat(client.number("STRLEN", "large:" + key)).isEqualTo(VALUE_BYTES);
      }
    }
  }
}
