package dev.mayfly.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.memory.Blocks;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdTreeTest {
  /** Wide records make a tree of three levels out of a few thousand. */
  private static final int PAYLOAD_BYTES = 184;

  @ParameterizedTest
  @ValueSource(ints = {0, 50, 100})
  void behavesLikeASortedSet(int percentInOrder) {
    Random random = new Random(percentInOrder);
    TreeSet<Long> model = new TreeSet<>();
    try (TestStore store = new TestStore(1)) {
      Blocks blocks = store.store.shard(0).storage.blocks;
      IdTree tree = new IdTree(blocks, PAYLOAD_BYTES).open(blocks, IdTree.create(blocks));
      for (int step = 0; step < 30_000; step++) {
        boolean inOrder = random.nextInt(100) < percentInOrder;
        long number = random.nextLong(step + 100);
        if (random.nextInt(10) < (step % 20_000 < 8_000 ? 8 : 2)) {
          long added = inOrder ? step + 100 : number;
          assertThat(tree.add(id(added))).isEqualTo(model.add(added));
          tree.putLong(0, added);
        } else if (tree.ceiling(id(inOrder ? 0 : number))) {
          assertThat(model.remove(tree.getLong(0))).isTrue();
          tree.remove();
        }
        assertThat(tree.ceiling(id(number)) ? tree.getLong(0) : null)
            .isEqualTo(model.ceiling(number));
        assertThat(tree.floor(id(number)) ? tree.getLong(0) : null).isEqualTo(model.floor(number));
        assertThat(tree.size()).isEqualTo(model.size());
      }
      for (boolean more = tree.last(); more; more = tree.previous()) {
        assertThat(tree.id().isAt(id(model.removeLast()))).isTrue();
      }
      assertThat(model).isEmpty();
      assertThat(tree.freeSome(1)).isFalse();
      assertThat(tree.freeSome(Integer.MAX_VALUE)).isTrue();
    }
  }

  /** Keeps the order, and uses the sign bit of both halves. */
  private static StreamId id(long number) {
    return StreamId.of(Long.MAX_VALUE - 1000 + number / 4, number % 4 << 62);
  }
}
