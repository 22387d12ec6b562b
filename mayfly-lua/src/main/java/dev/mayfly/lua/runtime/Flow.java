package dev.mayfly.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.compiler.Instruction;
import dev.mayfly.lua.compiler.Op;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What each register holds before each instruction, found by data-flow analysis. Registers that
 * hold a number on every path become unboxed JVM locals, and reads of frozen tables are done now.
 */
final class Flow {
  /** What is known of a value. A register that is never read again has no type. */
  sealed interface Type {}

  enum Kind implements Type {
    NUMBER,
    ANY
  }

  /** A value that is the same on every run, and not a number. */
  record Known(Object value) implements Type {}

  private final Routine routine;
  private final Instruction[] code;
  private final BitSet[] live;
  private final @Nullable Type[] @Nullable [] before;

  Flow(Routine routine) {
    this.routine = routine;
    this.code = routine.prototype.code;
    this.live = new BitSet[code.length];
    this.before = new Type[code.length][];
    findLiveRegisters();
    findTypes();
  }

  boolean isReachable(int pc) {
    return before[pc] != null;
  }

  /** The registers that are read at or after {@code pc}. */
  int[] liveAt(int pc) {
    return live[pc].stream().toArray();
  }

  /** The type of an operand, or null for a dead register. */
  @Nullable Type typeAt(int pc, int operand) {
    return operand >= 0
        ? requireNonNull(before[pc])[operand]
        : typeOf(routine.prototype.constants[~operand]);
  }

  boolean isNumber(int pc, int operand) {
    return typeAt(pc, operand) == Kind.NUMBER;
  }

  boolean isNumberAfter(int pc, int register) {
    return register == code[pc].target ? resultAt(pc) == Kind.NUMBER : isNumber(pc, register);
  }

  @Nullable Object knownAt(int pc, int operand) {
    return typeAt(pc, operand) instanceof Known(Object value) ? value : null;
  }

  /** The result of the instruction at {@code pc}, if it reads a table that cannot change. */
  @Nullable Object foldedAt(int pc) {
    Instruction at = code[pc];
    LuaVm vm = routine.vm;
    Object table = null;
    Object key = null;
    if (at.op == Op.GET_GLOBAL) {
      table = vm.globals;
      key = knownAt(pc, at.a);
    } else if (at.op == Op.GET) {
      table = knownAt(pc, at.a);
      key = knownAt(pc, at.b);
    }
    boolean varies = key instanceof LuaString name && vm.variables.contains(name);
    return table instanceof LuaTable source && source.isFrozen() && !varies
        ? source.get(key)
        : null;
  }

  Type resultAt(int pc) {
    Instruction at = code[pc];
    return switch (at.op) {
      case MOVE -> requireNonNull(typeAt(pc, at.a));
      case LENGTH, FOR_BOUND -> Kind.NUMBER;
      case GET, GET_GLOBAL -> typeOf(foldedAt(pc));
      case CALL, CALL_ALL, TAIL_CALL -> numberIf(knownAt(pc, at.a) instanceof LuaFunction.Numeric);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER, NEGATE ->
          numberIf(
              routine.plainArithmetic
                  || IntStream.of(at.operands).allMatch(operand -> isNumber(pc, operand)));
      default -> Kind.ANY;
    };
  }

  private static Type numberIf(boolean certain) {
    return certain ? Kind.NUMBER : Kind.ANY;
  }

  private static Type typeOf(@Nullable Object value) {
    return value == null || value instanceof Double ? numberIf(value != null) : new Known(value);
  }

  private int[] successors(int pc) {
    Instruction at = code[pc];
    if (at.mayJump()) {
      return at.mayContinue() ? new int[] {pc + 1, at.destination()} : new int[] {at.destination()};
    }
    return at.mayContinue() ? new int[] {pc + 1} : new int[0];
  }

  private void findLiveRegisters() {
    Arrays.setAll(live, _ -> new BitSet());
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int pc = code.length - 1; pc >= 0; pc--) {
        BitSet needed = new BitSet();
        for (int next : successors(pc)) {
          needed.or(live[next]);
        }
        if (code[pc].target != Instruction.NO_TARGET) {
          needed.clear(code[pc].target);
        }
        IntStream.of(code[pc].operands).filter(operand -> operand >= 0).forEach(needed::set);
        changed |= !needed.equals(live[pc]);
        live[pc] = needed;
      }
    }
  }

  private void findTypes() {
    @Nullable Type[] entry = new Type[routine.prototype.registers];
    Arrays.fill(entry, Kind.ANY);
    merge(entry, 0);
    BitSet pending = new BitSet();
    for (int pc = 0; pc >= 0; pc = pending.nextSetBit(0)) {
      pending.clear(pc);
      @Nullable Type[] after = requireNonNull(before[pc]).clone();
      if (code[pc].target != Instruction.NO_TARGET) {
        after[code[pc].target] = resultAt(pc);
      }
      for (int next : successors(pc)) {
        if (merge(after, next)) {
          pending.set(next);
        }
      }
    }
  }

  /** Widens the types at {@code pc} to cover {@code incoming}, and says whether they changed. */
  private boolean merge(@Nullable Type[] incoming, int pc) {
    @Nullable Type[] old = before[pc];
    @Nullable Type[] merged = new Type[incoming.length];
    for (int register : liveAt(pc)) {
      boolean agrees = old == null || Objects.equals(old[register], incoming[register]);
      merged[register] = agrees ? incoming[register] : Kind.ANY;
    }
    before[pc] = merged;
    return !Arrays.equals(old, merged);
  }
}
