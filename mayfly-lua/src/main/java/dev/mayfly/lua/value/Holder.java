package dev.mayfly.lua.value;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something that keeps values alive, for {@link Footprint}. */
public interface Holder {
  /** Passes on values, other holders, and arrays of those. */
  void forEachHeld(Consumer<@Nullable Object> visitor);
}
