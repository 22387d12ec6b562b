package dev.mayfly.lua.runtime;

import org.jspecify.annotations.Nullable;

/** A way to run a function or a loop. The {@link Jit} generates the subclasses that are fast. */
abstract class Code {
  /** Whether it may call a Lua function, which could not yield through it. */
  boolean callsOut;

  abstract static class Function extends Code {
    static final Function INTERPRETED =
        new Function() {
          @Override
          @Nullable Object run(Closure closure, @Nullable Object[] args) {
            return closure.routine.vm.interpreter.run(new Frame(closure, args), null);
          }
        };

    abstract @Nullable Object run(Closure closure, @Nullable Object[] args);
  }

  abstract static class Loop extends Code {
    /** Takes over an interpreted frame at the loop's head, and returns where it is to continue. */
    abstract int run(Frame frame);
  }
}
