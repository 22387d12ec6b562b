package dev.mayfly.server.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrintableTest {
  @Test
  void keepsVisibleTextAndEscapesTheRest() {
    assertThat(Printable.of("商品 é$1:")).isEqualTo("商品 é$1:");
    assertThat(Printable.of("a" + (char) 0x202e + "b")).isEqualTo("a\\xe2\\x80\\xaeb");
    assertThat(Printable.of(new byte[] {'a', (byte) 0xe5, (byte) 0x95})).isEqualTo("a\\xe5\\x95");
    assertThat(Printable.of("\\xff")).isNotEqualTo(Printable.of(new byte[] {(byte) 0xff}));
    assertThat(Printable.word(new byte[0])).isEqualTo("\"\"");
  }
}
