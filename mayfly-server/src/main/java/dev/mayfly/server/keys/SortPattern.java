package dev.mayfly.server.keys;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.core.WorkingMemory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A pattern after SORT's BY or GET, such as {@code weight_*} or {@code user_*->age}. */
final class SortPattern {
  private static final Local<HashCursor> HASHES =
      new Local<>(dispatcher -> new HashCursor(dispatcher.accessor()));

  private final Slice pattern;
  private final int star;
  private final int suffixBytes;
  private final @Nullable Slice field;
  private final Slice name = new Slice();

  /** The key that was last looked up. What comes before the star stays in place. */
  private byte[] nameBytes;

  SortPattern(Slice pattern) {
    String text = pattern.toString();
    this.pattern = pattern;
    this.star = text.indexOf('*');
    int arrow = text.indexOf("->", star);
    boolean hasField = arrow >= 0 && arrow + 2 < text.length();
    this.suffixBytes = (hasField ? arrow : text.length()) - star - 1;
    this.field = hasField ? Slice.of(text.substring(arrow + 2)) : null;
    this.nameBytes = pattern.toArray();
  }

  boolean namesKeys() {
    return star >= 0;
  }

  /** A copy of what the pattern names for an element, or null if there is no such thing. */
  @Nullable Slice lookUp(Call call, Slice element, WorkingMemory memory) {
    if (!namesKeys()) {
      return pattern.is("#") ? element : null;
    }
    Key key = call.open(0, call.database(), nameFor(element), Intent.READ);
    if (!key.exists() || key.kind() != (field == null ? Kind.STRING : Kind.HASH)) {
      return null;
    }
    if (field == null) {
      return memory.copy(key.bytes());
    }
    HashCursor hash = call.local(HASHES).open(key);
    return hash.find(field) ? memory.copy(hash.value()) : null;
  }

  private Slice nameFor(Slice element) {
    int length = star + element.length() + suffixBytes;
    if (length > nameBytes.length) {
      nameBytes = Arrays.copyOf(nameBytes, length);
    }
    element.read(0, nameBytes, star, element.length());
    pattern.read(star + 1, nameBytes, length - suffixBytes, suffixBytes);
    return name.set(nameBytes, 0, length);
  }
}
