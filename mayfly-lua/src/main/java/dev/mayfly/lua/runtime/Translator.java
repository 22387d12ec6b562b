package dev.mayfly.lua.runtime;

import dev.mayfly.lua.compiler.Instruction;
import dev.mayfly.lua.compiler.Op;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.Values;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Lays out the JVM method for a function or a loop: its entry, jumps, exits and error handler.
 *
 * <p>A loop takes its registers from an interpreted frame, and puts them back when it ends or
 * reaches a return. So a script that runs only once still speeds up, and so do the loops of a
 * function too large to translate.
 */
final class Translator {
  static final int WHOLE_FUNCTION = -1;

  private static final ClassDesc OBJECTS = ConstantDescs.CD_Object.arrayType();

  final List<Object> constants = new ArrayList<>();
  boolean callsOut;

  private final Routine routine;
  private final Instruction[] code;
  private final Flow flow;
  private final boolean isLoop;
  private final int start;
  private final int end;
  private final BitSet written = new BitSet();

  Translator(Routine routine, int loopHead) {
    this.routine = routine;
    this.code = routine.prototype.code;
    this.flow = new Flow(routine);
    this.isLoop = loopHead != WHOLE_FUNCTION;
    this.start = isLoop ? loopHead : 0;
    this.end = isLoop ? code[loopHead].destination() : code.length;
    translated().map(pc -> code[pc].target).filter(target -> target >= 0).forEach(written::set);
  }

  /** An estimate from below of the method's size. The true size is at most eight times this. */
  long leastBytes() {
    return translated().mapToLong(pc -> 3L * (1 + code[pc].operands.length) + edgeCount(pc)).sum();
  }

  void translate(CodeBuilder out) {
    new Layout(out).write();
  }

  private IntStream translated() {
    return IntStream.range(start, end).filter(pc -> flow.isReachable(pc) && !isOutside(pc));
  }

  private boolean isOutside(int pc) {
    return isLoop
        && (pc < start || pc >= end || code[pc].op == Op.RETURN || code[pc].op == Op.TAIL_CALL);
  }

  private int edgeCount(int pc) {
    int continuing = code[pc].mayContinue() ? moved(pc, pc + 1).length : 0;
    return 2 * (continuing + (code[pc].mayJump() ? moved(pc, code[pc].destination()).length : 0));
  }

  /**
   * The registers that must be boxed, or handed back, on the way from one instruction to another.
   */
  private int[] moved(int from, int to) {
    IntPredicate boxed =
        register -> flow.isNumberAfter(from, register) && !flow.isNumber(to, register);
    return IntStream.of(flow.liveAt(to)).filter(isOutside(to) ? written::get : boxed).toArray();
  }

  private final class Layout {
    private final CodeBuilder out;
    private final Emitter emitter;
    private final InstructionTranslator instructions;
    private final Label[] labels = new Label[end];

    Layout(CodeBuilder out) {
      this.out = out;
      this.emitter = new Emitter(out, routine, flow, constants);
      this.instructions = new InstructionTranslator(out, emitter, routine, flow);
      Arrays.setAll(labels, _ -> out.newLabel());
    }

    void write() {
      if (isLoop) {
        enterLoop();
      } else {
        enterFunction();
      }
      out.loadConstant(start).istore(Emitter.PC);
      Label body = out.newBoundLabel();
      if (!isLoop) {
        emitter.apply(Calls.class, "enter");
      }
      translated().forEach(this::instruction);
      Label handler = out.newBoundLabel();
      out.aload(isLoop ? Emitter.FRAME : Emitter.CLOSURE).iload(Emitter.PC);
      Emitter.invoke(out, Calls.class, isLoop ? "failLoop" : "fail");
      out.athrow().exceptionCatch(body, handler, handler, Jit.describe(LuaError.class));
      callsOut = instructions.callsOut;
    }

    private void enterFunction() {
      for (int register : flow.liveAt(0)) {
        Emitter.invoke(out.aload(Emitter.ARGS).loadConstant(register), Values.class, "at");
        emitter.store(register, false);
      }
    }

    private void enterLoop() {
      out.aload(1).astore(Emitter.FRAME);
      frameField("closure", Jit.describe(Closure.class)).astore(Emitter.CLOSURE);
      frameField("args", OBJECTS).astore(Emitter.ARGS);
      for (int register : flow.liveAt(start)) {
        frameField("registers", OBJECTS).loadConstant(register).aaload();
        if (flow.isNumber(start, register)) {
          Emitter.invoke(out, Arithmetic.class, "unbox");
        }
        emitter.store(register, flow.isNumber(start, register));
      }
    }

    private CodeBuilder frameField(String name, ClassDesc type) {
      return out.aload(Emitter.FRAME).getfield(Jit.describe(Frame.class), name, type);
    }

    private void instruction(int pc) {
      Instruction at = code[pc];
      out.labelBinding(labels[pc]);
      emitter.startInstruction(pc);
      if (at.op == Op.JUMP) {
        jump(pc, at.destination());
      } else if (!at.mayJump()) {
        instructions.translate(pc);
      } else if (isOutside(at.destination()) || moved(pc, at.destination()).length > 0) {
        Label stay = out.newLabel();
        instructions.branch(pc, !at.expects(), stay);
        jump(pc, at.destination());
        out.labelBinding(stay);
      } else {
        instructions.branch(pc, at.expects(), labels[at.destination()]);
      }
      if (at.mayContinue()) {
        cross(pc, pc + 1);
      }
    }

    private void jump(int from, int to) {
      cross(from, to);
      if (!isOutside(to)) {
        out.goto_(labels[to]);
      }
    }

    private void cross(int from, int to) {
      for (int register : moved(from, to)) {
        if (isOutside(to)) {
          frameField("registers", OBJECTS).loadConstant(register);
          emitter.pushRegister(register, flow.isNumberAfter(from, register));
          out.aastore();
        } else {
          emitter.pushRegister(register, true);
          emitter.store(register, false);
        }
      }
      if (isOutside(to)) {
        out.loadConstant(to).ireturn();
      }
    }
  }
}
