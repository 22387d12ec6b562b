package dev.mayfly.lua.library;

import dev.mayfly.lua.value.Holder;
import dev.mayfly.lua.value.LuaFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A function that a library makes for a script, and the value that it keeps alive. */
final class BoundFunction implements LuaFunction, Holder {
  private final Object held;
  private final LuaFunction body;

  BoundFunction(Object held, LuaFunction body) {
    this.held = held;
    this.body = body;
  }

  @Override
  public @Nullable Object call(@Nullable Object[] args) {
    return body.call(args);
  }

  @Override
  public void forEachHeld(Consumer<@Nullable Object> visitor) {
    visitor.accept(held);
  }
}
