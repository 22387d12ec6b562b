package dev.mayfly.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocatorTest {
  @AutoClose private final PagePool pool = new PagePool(SystemMemory.open());
  private final Blocks blocks = new Blocks(pool);
  private final Ropes ropes = new Ropes(blocks);

  @Test
  void populatingTakesLittleAndIsGivenBack() {
    int small = ropes.create(100_000);
    long tiny = pool.residentBytes();
    pool.populateSpare();
    assertThat(pool.residentBytes()).isEqualTo(tiny);

    int large = ropes.create(61 << 20); // the spare extents lie in two regions
    long filled = pool.residentBytes();
    for (int i = 0; i < 10; i++) {
      pool.populateSpare();
    }
    assertThat(pool.residentBytes()).isEqualTo(filled + (4 << 20));

    ropes.free(large);
    ropes.free(small);
    while (pool.releaseExtent()) {}
    assertThat(pool.residentBytes()).isEqualTo(tiny);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void blocksKeepTheirContentThroughResizingAndMoving(int seed) {
    Random random = new Random(seed);
    Map<Integer, byte[]> model = new HashMap<>();
    List<Integer> handles = new ArrayList<>();
    for (int step = 0; step < 60_000; step++) {
      byte[] content =
          bytes(random, random.nextInt(random.nextBoolean() ? 300 : Blocks.MAX_BYTES + 1));
      int handle;
      if (step < 20_000 || handles.isEmpty()) {
        handle = blocks.allocate(content.length);
      } else {
        int chosen = random.nextInt(handles.size());
        handle = handles.set(chosen, handles.getLast());
        handles.removeLast();
        byte[] had = model.remove(handle);
        if (random.nextInt(5) < 2) {
          blocks.free(handle);
          continue;
        }
        blocks.resize(handle, content.length);
        int kept = Math.min(had.length, content.length);
        assertThat(read(handle, kept)).isEqualTo(Arrays.copyOf(had, kept));
      }
      blocks.open(handle, new Span()).write(0, content, 0, content.length);
      assertThat(model.put(handle, content)).isNull();
      handles.add(handle);
      if (step % 10 == 0) {
        blocks.compact();
        blocks.lowerPage(pool.waterline());
      }
    }
    model.forEach((handle, content) -> assertThat(read(handle, content.length)).isEqualTo(content));
    handles.forEach(blocks::free);
    assertThat(pool.usedBytes()).isZero();
    assertThat(blocks.allocatedBytes()).isZero();
  }

  @Test
  void aRopeActsAsAnArrayAcrossItsLevels() {
    Random random = new Random(1);
    byte[] model = {};
    int rope = ropes.create(0);
    for (int length :
        new int[] {1, 4088, 4089, 2_093_056, 2_093_057, 7_000_000, 2_100_000, 9000, 0, 6_300_000}) {
      ropes.resize(rope, length);
      ropes.fill(rope, Math.min(model.length, length), Math.max(0, length - model.length), 0);
      model = Arrays.copyOf(model, length);
      byte[] patch = bytes(random, random.nextInt(length + 1));
      int offset = random.nextInt(length - patch.length + 1);
      ropes.write(rope, offset, patch, 0, patch.length);
      System.arraycopy(patch, 0, model, offset, patch.length);
      assertThat(ropes.footprint(rope)).isEqualTo(blocks.allocatedBytes());
      int copy = ropes.copyOf(ropes, rope);
      assertThat(Arrays.equals(new RopeView().open(ropes, copy).toArray(), model)).isTrue();
      ropes.free(copy);
    }
    assertThat(ropes.freeSome(rope, 1000)).isFalse();
    assertThat(ropes.freeSome(rope, 1000)).isTrue();
    assertThat(pool.usedBytes()).isZero();
  }

  @Test
  void aSmallHeapOfManySizesTakesFewPages() {
    for (int bytes = 10; bytes < 1000; bytes += 4) {
      blocks.allocate(bytes);
    }
    assertThat(blocks.slabs().pageCount()).isLessThan(25);
  }

  @Test
  void aSpanRefusesBytesOutsideItself() {
    Span span = new Span().select(blocks.open(blocks.allocate(100), new Span()), 8, 16);
    for (int offset : new int[] {-1, 9, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      assertThatThrownBy(() -> span.getLong(offset)).isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertThatThrownBy(() -> span.fill(Integer.MAX_VALUE, Integer.MAX_VALUE, 0))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aStaleReferenceLeadsToMappedMemoryOnBothSides() {
    long neverUsed = new PageTable(pool).address(PageTable.ref(1, 0));
    assertThat(neverUsed - Blocks.OVERHEAD_BYTES).isGreaterThanOrEqualTo(pool.address(0));
  }

  private byte[] read(int handle, int length) {
    return Arrays.copyOf(blocks.open(handle, new Span()).toArray(), length);
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
