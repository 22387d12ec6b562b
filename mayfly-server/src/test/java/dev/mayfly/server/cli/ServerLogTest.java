package dev.mayfly.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.slf4j.event.Level;

class ServerLogTest {
  @Test
  void aMessageStaysOneLine() {
    assertThat(ServerLog.format(Level.WARN, "name\r\n1:M forged\033[2J", null))
        .matches("\\d+:M \\d\\d \\w{3} \\d{4} [\\d:.]{12} # name  1:M forged \\[2J\n");
  }

  @Test
  void aFailureIsIndentedBelowItsMessage() {
    String text =
        ServerLog.format(Level.ERROR, "failed", new IllegalStateException("why\n1:M forged"));
    assertThat(text.lines().skip(1))
        .contains("    1:M forged")
        .allMatch(line -> line.startsWith("    "));
  }
}
