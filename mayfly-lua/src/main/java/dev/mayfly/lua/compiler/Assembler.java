package dev.mayfly.lua.compiler;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects one function's instructions and constants, and hands out registers like a stack. */
class Assembler {
  private static final int MAX_REGISTERS = 500;

  final String chunk;
  final List<Instruction> code = new ArrayList<>();
  final Map<@Nullable Object, Integer> constants = new LinkedHashMap<>();
  final List<Prototype> children = new ArrayList<>();
  int registers;
  int loops;

  /** The lowest register that holds nothing. */
  int free;

  /** The source line of the instructions that come next. */
  int line = 1;

  Assembler(String chunk) {
    this.chunk = chunk;
  }

  final int reserve() {
    if (free == MAX_REGISTERS) {
      throw LuaError.of(LuaString.of(chunk + ":" + line + ": function or expression too complex"));
    }
    registers = Math.max(registers, free + 1);
    return free++;
  }

  final int constant(@Nullable Object value) {
    return ~constants.computeIfAbsent(value, _ -> constants.size());
  }

  final Instruction emit(Op op, int target, int... operands) {
    Instruction instruction = new Instruction(op, target, operands);
    instruction.line = line;
    registers = Math.max(registers, target + 1);
    code.add(instruction);
    return instruction;
  }

  final Instruction effect(Op op, int... operands) {
    return emit(op, Instruction.NO_TARGET, operands);
  }

  final Instruction jump(Op op, Label label, int... operands) {
    Instruction instruction = effect(op, operands);
    instruction.label = label;
    return instruction;
  }

  final void place(Label label) {
    label.pc = code.size();
  }
}
