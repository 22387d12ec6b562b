package dev.mayfly.lua.runtime;

import dev.mayfly.lua.compiler.Instruction;
import dev.mayfly.lua.compiler.Op;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.Values;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;

/** Chooses the JVM code for each instruction from what is known of its operands. */
final class InstructionTranslator {
  /** Whether the code so far may call a Lua function or yield. */
  boolean callsOut;

  private final CodeBuilder out;
  private final Emitter emitter;
  private final Routine routine;
  private final Flow flow;

  InstructionTranslator(CodeBuilder out, Emitter emitter, Routine routine, Flow flow) {
    this.out = out;
    this.emitter = emitter;
    this.routine = routine;
    this.flow = flow;
  }

  /** Translates an instruction that does not jump. */
  void translate(int pc) {
    Instruction at = routine.prototype.code[pc];
    boolean givesNumber = flow.resultAt(pc) == Flow.Kind.NUMBER;
    Object folded = flow.foldedAt(pc);
    if (folded instanceof Double number) {
      out.loadConstant(number.doubleValue());
    } else if (folded != null) {
      emitter.pushConstant(folded, Object.class);
    } else {
      compute(pc, at, givesNumber);
    }
    if (at.target != Instruction.NO_TARGET) {
      emitter.store(at.target, givesNumber);
    }
  }

  /** Translates a test, and jumps to {@code label} if its outcome is {@code wanted}. */
  void branch(int pc, boolean wanted, Label label) {
    Instruction at = routine.prototype.code[pc];
    switch (at.op) {
      case IS_TRUE -> emitter.apply(Values.class, "isTrue");
      case IS_EQUAL -> equality(pc, at);
      case FOR_TEST -> emitter.apply(Arithmetic.class, "isWithin");
      case ADVANCE -> emitter.apply(Cursor.class, "advance");
      default -> {
        if (flow.isNumber(pc, at.a) || flow.isNumber(pc, at.b)) {
          pushNumbers(pc, at, Comparisons.class, "besideNumber");
          Opcode holds = at.op == Op.IS_LESS ? Opcode.IFLT : Opcode.IFLE;
          Opcode fails = at.op == Op.IS_LESS ? Opcode.IFGE : Opcode.IFGT;
          out.dcmpg().branch(wanted ? holds : fails, label);
          return;
        }
        emitter.apply(Comparisons.class, at.op == Op.IS_LESS ? "less" : "atMost");
      }
    }
    out.branch(wanted ? Opcode.IFNE : Opcode.IFEQ, label);
  }

  private void compute(int pc, Instruction at, boolean givesNumber) {
    switch (at.op) {
      case MOVE -> push(at.a, givesNumber);
      case NEW_CELL -> operator("newCell");
      case GET_CELL -> operator("getCell");
      case SET_CELL -> operator("setCell");
      case UPVALUE -> operator("upvalue");
      case GET_GLOBAL -> operator("getGlobal");
      case SET_GLOBAL -> operator("setGlobal");
      case GET -> {
        boolean byName = flow.knownAt(pc, at.b) instanceof LuaString;
        operator(flow.isNumber(pc, at.b) ? "getItem" : byName ? "getField" : "get");
      }
      case SET -> operator(flow.isNumber(pc, at.b) ? "setItem" : "set");
      case NEW_TABLE -> operator("newTable");
      case NEW_LIST -> operator("newList");
      case SET_ITEMS -> operator("setItems");
      case ARGUMENT_TABLE -> operator("argumentTable");
      case NOT -> operator("not");
      case LENGTH -> operator("length");
      case CONCAT -> operator("concat");
      case CLOSURE -> operator("closure");
      case PICK -> emitter.apply(Values.class, "pick");
      case LOOP -> emitter.apply(Calls.class, "tick");
      case FOR_BOUND -> emitter.apply(Arithmetic.class, "loopBound");
      case CURSOR -> emitter.apply(Cursor.class, "open");
      case ITEM -> emitter.apply(Cursor.class, "item");
      case VARARGS ->
          Emitter.invoke(out.aload(Emitter.ARGS).loadConstant(at.number()), Values.class, "tail");
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER, NEGATE ->
          arithmetic(pc, at, givesNumber);
      case CALL, CALL_ALL, TAIL_CALL -> call(pc, at, givesNumber);
      case RETURN -> leave(at);
      case JUMP, IS_TRUE, IS_EQUAL, IS_LESS, IS_AT_MOST, FOR_TEST, ADVANCE ->
          throw new IllegalArgumentException(at.op + " jumps");
    }
  }

  private void operator(String name) {
    emitter.apply(Operators.class, name);
  }

  private void push(int operand, boolean unboxed) {
    if (unboxed) {
      emitter.pushNumber(operand);
    } else {
      emitter.pushObject(operand);
    }
  }

  /** Pushes all operands as doubles, through {@code converter} for those that may be no number. */
  private void pushNumbers(int pc, Instruction at, Class<?> owner, String converter) {
    for (int i = 0; i < at.operands.length; i++) {
      boolean isNumber = flow.isNumber(pc, at.operands[i]);
      push(at.operands[i], isNumber);
      if (!isNumber) {
        out.loadConstant(i);
        emitter.invokeFallible(owner, converter);
      }
    }
  }

  private void arithmetic(int pc, Instruction at, boolean givesNumber) {
    if (!givesNumber) {
      emitter.pushConstant(routine.vm, LuaVm.class);
      emitter.pushConstant(at.op, Op.class);
      emitter.pushObject(at.a);
      emitter.pushObject(at.op == Op.NEGATE ? at.a : at.b);
      emitter.invokeFallible(Arithmetic.class, "apply");
      return;
    }
    pushNumbers(pc, at, Arithmetic.class, "operand");
    switch (at.op) {
      case ADD -> out.dadd();
      case SUBTRACT -> out.dsub();
      case MULTIPLY -> out.dmul();
      case DIVIDE -> out.ddiv();
      case NEGATE -> out.dneg();
      default -> Emitter.invoke(out, Arithmetic.class, at.op == Op.MODULO ? "modulo" : "power");
    }
  }

  private void equality(int pc, Instruction at) {
    if (flow.isNumber(pc, at.a) || flow.isNumber(pc, at.b)) {
      boolean numberFirst = !flow.isNumber(pc, at.b);
      emitter.pushObject(numberFirst ? at.b : at.a);
      emitter.pushNumber(numberFirst ? at.a : at.b);
      Emitter.invoke(out, Comparisons.class, "equalsNumber");
    } else if (at.a < 0 || at.b < 0) {
      // A constant has no metamethod, and as the first argument it picks the comparison.
      emitter.pushObject(Math.min(at.a, at.b));
      emitter.pushObject(Math.max(at.a, at.b));
      Emitter.invoke(out, Values.class, "rawEquals");
    } else {
      emitter.apply(Comparisons.class, "equal");
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void call(int pc, Instruction at, boolean givesNumber) {
    if (flow.knownAt(pc, at.a) instanceof LuaFunction known) {
      Class<?> type = givesNumber ? LuaFunction.Numeric.class : LuaFunction.class;
      callsOut |= known == Coroutine.YIELD || known instanceof Closure;
      emitter.pushConstant(known, type);
      emitter.pushList(1);
      emitter.invokeFallible(type, givesNumber ? "number" : "call");
    } else {
      callsOut = true;
      callUnknown(at);
    }
    if (at.op == Op.CALL && !givesNumber) {
      Emitter.invoke(out, Values.class, "first");
    }
  }

  /**
   * Makes both virtual calls right here, so that the JVM profiles and inlines them for each site.
   */
  private void callUnknown(Instruction at) {
    ClassDesc closure = Jit.describe(Closure.class);
    Label other = out.newLabel();
    Label done = out.newLabel();
    emitter.pushList(1);
    out.astore(Emitter.SCRATCH);
    emitter.storePc();
    emitter.pushObject(at.a);
    out.dup().instanceOf(closure).ifeq(other).checkcast(closure).dup();
    Emitter.invoke(out, Calls.class, "entry");
    Emitter.invoke(out.swap().aload(Emitter.SCRATCH), Code.Function.class, "run");
    out.goto_(done).labelBinding(other);
    emitter.pushConstant(routine.vm, LuaVm.class);
    Emitter.invoke(out.swap(), Calls.class, "function");
    Emitter.invoke(out.aload(Emitter.SCRATCH), LuaFunction.class, "call");
    out.labelBinding(done);
  }

  private void leave(Instruction at) {
    if (at.operands.length == 1) {
      emitter.pushObject(at.a);
    } else {
      emitter.apply(Values.class, "results");
    }
    emitter.apply(Calls.class, "exit");
    out.areturn();
  }
}
