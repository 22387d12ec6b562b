package dev.mayfly.lua.compiler;

import dev.mayfly.lua.value.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code of one function. Its parameters arrive in the first registers. */
public final class Prototype {
  public final Instruction[] code;
  public final @Nullable Object[] constants;
  public final List<Prototype> children;
  public final int parameters;
  public final int registers;
  public final int loops;
  private final String chunk;

  Prototype(Assembler assembled, int parameters) {
    this.code = assembled.code.toArray(Instruction[]::new);
    this.constants = assembled.constants.keySet().toArray();
    this.children = List.copyOf(assembled.children);
    this.parameters = parameters;
    // An instruction without operands still reads register 0.
    this.registers = Math.max(assembled.registers, 1);
    this.loops = assembled.loops;
    this.chunk = assembled.chunk;
  }

  public Site site(int pc) {
    Instruction instruction = code[pc];
    return new Site(chunk, instruction.line, instruction.op.isCall(), instruction.names);
  }
}
