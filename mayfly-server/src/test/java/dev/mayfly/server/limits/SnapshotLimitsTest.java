package dev.mayfly.server.limits;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SnapshotLimitsTest {
  private static final int KEYS = 12;
  private static final int VALUE_BYTES = 14 << 20;

  @RegisterExtension final CappedServer server = new CappedServer();

  @Test
  void largeValuesAreSavedOneAtATime() {
    for (int key = 0; key < KEYS; key++) {
      server.call("SETRANGE", "large:" + key, VALUE_BYTES - 1, "x");
    }
    assertThat(server.call("SAVE")).isEqualTo("OK");
  }
}
