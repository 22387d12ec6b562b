package dev.mayfly.lua.runtime;

import dev.mayfly.lua.value.Holder;
import dev.mayfly.lua.value.LuaFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A function written in Lua. */
final class Closure implements LuaFunction, Holder {
  final Routine routine;

  /** The {@link Cell} of each upvalue. */
  final @Nullable Object[] cells;

  Closure(Routine routine, @Nullable Object[] cells) {
    this.routine = routine;
    this.cells = cells;
  }

  @Override
  public @Nullable Object call(@Nullable Object[] args) {
    return Calls.entry(this).run(this, args);
  }

  @Override
  public void forEachHeld(Consumer<@Nullable Object> visitor) {
    visitor.accept(cells);
  }
}
