package dev.mayfly.lua.runtime;

import dev.mayfly.lua.compiler.Op;
import dev.mayfly.lua.compiler.Prototype;
import dev.mayfly.lua.value.LuaError;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A prototype as loaded into one VM, with how often it has run and its translations so far. */
final class Routine {
  private static final int CALLS_THAT_PROMISE_MORE = 4;

  /**
   * A loop that is still interpreted this much later is in a coroutine, or a very large function.
   */
  private static final int STILL_HOT_FACTOR = 100;

  final LuaVm vm;
  final Prototype prototype;
  final Routine[] children;

  /** Whether no operand can have a metamethod, so that arithmetic always gives a number. */
  final boolean plainArithmetic;

  // The compiler's thread publishes these.
  volatile Code.@Nullable Function compiled;
  private final AtomicReferenceArray<Code.@Nullable Loop> compiledLoops;

  private final long[] iterations;
  private long calls;
  private boolean requested;

  Routine(LuaVm vm, Prototype prototype, boolean plainArithmetic) {
    this.vm = vm;
    this.prototype = prototype;
    this.plainArithmetic = plainArithmetic;
    this.compiledLoops = new AtomicReferenceArray<>(prototype.loops);
    this.iterations = new long[prototype.loops];
    this.children = new Routine[prototype.children.size()];
    Arrays.setAll(children, i -> new Routine(vm, prototype.children.get(i), plainArithmetic));
  }

  void countCall() {
    if (seesSealedGlobals() && ++calls == vm.tiering.calls()) {
      translateWhole();
    }
  }

  /** Counts an iteration of the loop whose head is at {@code pc}, and returns its translation. */
  Code.@Nullable Loop countIteration(int loop, int pc) {
    long count = seesSealedGlobals() ? ++iterations[loop] : 0;
    long hot = vm.tiering.iterations();
    if (count == hot && calls >= CALLS_THAT_PROMISE_MORE) {
      // The next call will use that, and the JVM is spared compiling the loop twice.
      translateWhole();
    } else if (count == hot
        || (count == STILL_HOT_FACTOR * hot && compiledLoops.get(loop) == null)) {
      vm.tiering.compiler().execute(() -> compiledLoops.set(loop, Jit.loop(this, pc)));
    }
    return compiledLoops.get(loop);
  }

  /** Tells {@code error} that it leaves this function at {@code pc}. */
  LuaError leave(LuaError error, int pc) {
    boolean replaced = prototype.code[pc].op == Op.TAIL_CALL && error.origin() != null;
    return replaced ? error.leaveUnknown() : error.leave(prototype.site(pc));
  }

  private void translateWhole() {
    if (!requested) {
      requested = true;
      vm.tiering.compiler().execute(() -> compiled = Jit.function(this));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean seesSealedGlobals() {
    return vm.environment == vm.globals;
  }
}
