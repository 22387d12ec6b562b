package dev.mayfly.lua.compiler;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.value.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a register machine. An operand that is not negative is a register; any other is the
 * complement of a constant's index. Only the generator changes an instruction.
 */
public final class Instruction {
  /** The target of an instruction that has no result. */
  public static final int NO_TARGET = -1;

  public final Op op;
  public final int target;
  public final int[] operands;

  // The first operands again, a load closer for the interpreter.
  public final int a;
  public final int b;

  int number;
  boolean spreads;
  boolean expects;
  @Nullable Label label;
  int line;
  List<Site.Name> names = List.of();

  Instruction(Op op, int target, int[] operands) {
    this.op = op;
    this.target = target;
    this.operands = operands;
    this.a = operands.length > 0 ? operands[0] : 0;
    this.b = operands.length > 1 ? operands[1] : 0;
  }

  public int number() {
    return number;
  }

  /** Whether the last operand holds a call's results, which all count. */
  public boolean spreads() {
    return spreads;
  }

  /** The outcome of the test on which it jumps. */
  public boolean expects() {
    return expects;
  }

  public int destination() {
    return requireNonNull(label).pc;
  }

  public boolean mayJump() {
    return label != null && op != Op.LOOP;
  }

  public boolean mayContinue() {
    return op != Op.JUMP && op != Op.RETURN;
  }
}
