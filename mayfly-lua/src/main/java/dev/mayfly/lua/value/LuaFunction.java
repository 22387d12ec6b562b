package dev.mayfly.lua.value;

import org.jspecify.annotations.Nullable;

/** Anything that Lua can call. */
@FunctionalInterface
public interface LuaFunction {
  /**
   * Calls the function, which may keep {@code args}.
   *
   * @return one value as itself, or none or several as an {@code Object[]}: see {@link Values}
   */
  @Nullable Object call(@Nullable Object[] args);

  /** A function that always returns one number, which compiled code takes without a box. */
  @FunctionalInterface
  interface Numeric extends LuaFunction {
    double number(@Nullable Object[] args);

    @Override
    default Object call(@Nullable Object[] args) {
      return number(args);
    }
  }
}
