package dev.mayfly.server.pubsub;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.text.Glob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The patterns that have subscribers, filed under the literal text that they begin with. A channel
 * costs a lookup for each length of such a prefix, however many patterns there are, and is compared
 * only with the patterns found. Several threads may read it at once.
 */
final class Patterns {
  private static final int LONGEST_PREFIX = Long.SIZE - 1;

  private final Map<Slice, Set<Slice>> byPrefix = new HashMap<>();
  private final int[] countByLength = new int[LONGEST_PREFIX + 1];

  /** A bit for each length that a prefix has. */
  private long lengths;

  /** Keeps a pattern that is not here yet. */
  void add(Slice pattern) {
    Slice prefix = prefixOf(pattern);
    byPrefix.computeIfAbsent(prefix.copy(), _ -> LinkedHashSet.newLinkedHashSet(1)).add(pattern);
    countByLength[prefix.length()]++;
    lengths |= 1L << prefix.length();
  }

  void remove(Slice pattern) {
    Slice prefix = prefixOf(pattern);
    byPrefix.computeIfPresent(
        prefix, (_, all) -> all.remove(pattern) && all.isEmpty() ? null : all);
    if (--countByLength[prefix.length()] == 0) {
      lengths &= ~(1L << prefix.length());
    }
  }

  List<Slice> matching(Slice channel) {
    List<Slice> found = new ArrayList<>();
    for (long left = lengths; left != 0; left &= left - 1) {
      int length = Long.numberOfTrailingZeros(left);
      if (length > channel.length()) {
        break;
      }
      Set<Slice> candidates = byPrefix.get(start(channel, length));
      if (candidates != null) {
        for (Slice pattern : candidates) {
          if (Glob.matches(pattern, channel)) {
            found.add(pattern);
          }
        }
      }
    }
    return found;
  }

  private static Slice prefixOf(Slice pattern) {
    return start(pattern, Math.min(Glob.literalPrefixLength(pattern), LONGEST_PREFIX));
  }

  private static Slice start(Slice text, int length) {
    return new Slice().set(text.array(), text.offset(), length);
  }
}
