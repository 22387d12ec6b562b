package dev.mayfly.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BuffersTest {
  private record Held(ByteBuf buffer, int content) {}

  @Test
  void aBufferComesEmptyAndIsNobodyElsesUntilReleased() {
    Random random = new Random(1);
    Buffers buffers = new Buffers();
    List<Held> held = new ArrayList<>();
    for (int step = 0; step < 20_000 || !held.isEmpty(); step++) {
      if (step < 20_000 && held.size() <= random.nextInt(1000)) {
        int bytes = Integer.BYTES + random.nextInt(10_000);
        ByteBuf buffer = buffers.take(bytes);
        assertThat(buffer.readableBytes()).isZero();
        assertThat(buffer.writableBytes()).isGreaterThanOrEqualTo(bytes);
        held.add(new Held(buffer.writeInt(step), step));
      } else {
        Held any = held.remove(random.nextInt(held.size()));
        assertThat(any.buffer.readInt()).isEqualTo(any.content);
        assertThat(any.buffer.release()).isTrue();
      }
    }
    buffers.free();
  }

  @Test
  void theSmallBufferReleasedLastIsTakenFirst() {
    Buffers buffers = new Buffers();
    ByteBuf first = buffers.take(10);
    ByteBuf second = buffers.take(10);
    first.release();
    second.release();
    assertThat(buffers.take(100)).isSameAs(second);
    second.release();
    buffers.free();
  }
}
