package dev.mayfly.lua.runtime;

import dev.mayfly.lua.value.Holder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A variable that closures share. */
final class Cell implements Holder {
  @Nullable Object value;

  Cell(@Nullable Object value) {
    this.value = value;
  }

  @Override
  public void forEachHeld(Consumer<@Nullable Object> visitor) {
    visitor.accept(value);
  }
}
