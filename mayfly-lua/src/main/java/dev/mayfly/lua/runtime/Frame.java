package dev.mayfly.lua.runtime;

import dev.mayfly.lua.compiler.Instruction;
import dev.mayfly.lua.compiler.Op;
import dev.mayfly.lua.compiler.Prototype;
import dev.mayfly.lua.value.Holder;
import dev.mayfly.lua.value.Values;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An interpreted call in progress. */
final class Frame implements Holder {
  final Closure closure;
  final @Nullable Object[] args;
  final @Nullable Object[] registers;
  @Nullable Frame caller;
  int depth;
  boolean tailCalled;

  /** The instruction being executed. */
  int pc;

  Frame(Closure closure, @Nullable Object[] args) {
    Prototype prototype = closure.routine.prototype;
    this.closure = closure;
    this.args = args;
    this.registers = new Object[prototype.registers];
    for (int i = Math.min(args.length, prototype.parameters) - 1; i >= 0; i--) {
      registers[i] = args[i];
    }
    closure.routine.countCall();
  }

  Instruction instruction() {
    return closure.routine.prototype.code[pc];
  }

  /** Completes the call that this frame is waiting at. */
  void receive(@Nullable Object results) {
    Instruction call = instruction();
    registers[call.target] = call.op == Op.CALL ? Values.first(results) : results;
    pc++;
  }

  @Override
  public void forEachHeld(Consumer<@Nullable Object> visitor) {
    visitor.accept(closure);
    visitor.accept(args);
    visitor.accept(registers);
    visitor.accept(caller);
  }
}
