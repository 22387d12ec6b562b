package dev.mayfly.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InputTest {
  @Test
  void aPileOfShortReadsTakesLittleMoreThanItsBytesAndKeepsTheirOrder() {
    Random random = new Random(1);
    byte[] sent = new byte[20 << 20];
    random.nextBytes(sent);
    Input input = new Input();
    List<ByteBuf> reads = new ArrayList<>();
    for (int at = 0, count; at < sent.length; at += count) {
      count = Math.min(sent.length - at, 1 + random.nextInt(Input.WINDOW_BYTES));
      reads.add(Unpooled.buffer(Input.WINDOW_BYTES).writeBytes(sent, at, count));
      input.add(reads.getLast());
    }
    assertThat(reads.stream().filter(read -> read.refCnt() > 0).mapToLong(ByteBuf::capacity).sum())
        .isLessThan(sent.length + (2L << 20));

    try (var server = new TestServer()) {
      assertThat(input.fill(sent.length, new Pipeline(server.server.core()))).isTrue();
    }
    assertThat(Arrays.mismatch(input.window, input.start, input.end, sent, 0, sent.length))
        .isEqualTo(-1);
  }
}
