package dev.mayfly.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.lua.library.Libraries;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.runtime.Tiering;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;

/** A Lua state with the libraries and no server, which ends each run after a number of steps. */
final class BoundedLua {
  private static final int MAX_POLLS = 4;
  private static final long MAX_MEMORY_BYTES = 32 << 20;

  private final LuaVm vm;
  private int polls;

  /** Functions and loops are translated to bytecode once they have run {@code hot} times. */
  BoundedLua(int hot) {
    vm = new LuaVm(new Budget(this::poll, MAX_MEMORY_BYTES), new Tiering(hot, hot, Runnable::run));
    Libraries.install(vm);
    vm.seal();
  }

  LuaFunction load(String source) {
    return vm.load(source.getBytes(ISO_8859_1), "user_script");
  }

  Object run(LuaFunction function, Object... args) {
    polls = 0;
    return vm.run(function, args);
  }

  private void poll() {
    if (++polls > MAX_POLLS) {
      throw LuaError.fatal(LuaString.of("out of steps"));
    }
  }
}
