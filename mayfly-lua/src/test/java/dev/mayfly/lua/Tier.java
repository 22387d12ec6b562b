package dev.mayfly.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.lua.library.Libraries;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.runtime.Tiering;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.Values;

/** The three ways in which code runs. Every one must give the same results. */
enum Tier {
  INTERPRETED(Integer.MAX_VALUE, Integer.MAX_VALUE),
  COMPILED_FUNCTIONS(1, Integer.MAX_VALUE),
  COMPILED_LOOPS(Integer.MAX_VALUE, 1);

  private static final long MEMORY_LIMIT_BYTES = 32 << 20;

  private final int calls;
  private final int iterations;

  Tier(int calls, int iterations) {
    this.calls = calls;
    this.iterations = iterations;
  }

  LuaVm newVm(Runnable hook) {
    LuaVm vm =
        new LuaVm(
            new Budget(hook, MEMORY_LIMIT_BYTES), new Tiering(calls, iterations, Runnable::run));
    Libraries.install(vm);
    vm.seal();
    return vm;
  }

  /** The result of a script's run in this tier. A function is compiled by its first run. */
  Object run(LuaVm vm, String source) {
    LuaFunction script = vm.load(source.getBytes(ISO_8859_1), "user_script");
    if (this == COMPILED_FUNCTIONS) {
      try {
        vm.run(script, Values.NONE);
      } catch (LuaError expectedAgain) {
        return vm.run(script, Values.NONE);
      }
    }
    return vm.run(script, Values.NONE);
  }
}
