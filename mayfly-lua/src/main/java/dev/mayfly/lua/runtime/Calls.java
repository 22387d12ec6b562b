package dev.mayfly.lua.runtime;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Calls from Java and from compiled code, and what a compiled function does at its edges. */
final class Calls {
  private static final LuaString CALL = LuaString.of("__call");

  private Calls() {}

  /** How to run {@code closure} from the Java stack. */
  static Code.Function entry(Closure closure) {
    Code.Function compiled = closure.routine.compiled;
    return compiled != null && closure.routine.vm.budget.hasRoomForCompiled()
        ? compiled
        : Code.Function.INTERPRETED;
  }

  /** The function that a call of {@code callee} runs. */
  static LuaFunction function(LuaVm vm, @Nullable Object callee) {
    if (callee instanceof LuaFunction function) {
      return function;
    }
    LuaFunction handler = handler(vm, callee);
    return args -> handler.call(Values.spread(callee, args));
  }

  /** The {@code __call} metamethod of a value that is not a function. */
  static LuaFunction handler(LuaVm vm, @Nullable Object callee) {
    if (vm.metamethod(callee, CALL) instanceof LuaFunction handler) {
      return handler;
    }
    throw LuaError.operand("call", callee, 0);
  }

  /** Calls a metamethod, an iterator or a library's callback. */
  static @Nullable Object nested(LuaVm vm, @Nullable Object callee, @Nullable Object... args) {
    vm.budget.enterNested();
    try {
      return (callee instanceof Closure closure ? closure : function(vm, callee)).call(args);
    } finally {
      vm.budget.leaveNested();
    }
  }

  static void tick(LuaVm vm) {
    vm.budget.tick();
  }

  static void enter(LuaVm vm) {
    vm.budget.enterCompiled();
  }

  static void exit(LuaVm vm) {
    vm.budget.leaveCompiled();
  }

  static LuaError fail(LuaError error, Closure closure, int pc) {
    exit(closure.routine.vm);
    return closure.routine.leave(error, pc);
  }

  static LuaError failLoop(LuaError error, Frame frame, int pc) {
    frame.pc = pc;
    return error;
  }
}
