package dev.mayfly.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.compiler.Instruction;
import dev.mayfly.lua.compiler.Op;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Executes register code. A call between Lua functions links a frame and does not recurse. */
@SuppressWarnings("ReferenceEquality")
final class Interpreter {
  private final LuaVm vm;

  /** The values that a coroutine yields. */
  private record Yield(@Nullable Object values) {}

  Interpreter(LuaVm vm) {
    this.vm = vm;
  }

  /** Runs {@code top} and its callers to their end, or until {@code coroutine} yields. */
  @Nullable Object run(Frame top, @Nullable Coroutine coroutine) {
    Frame frame = top;
    try {
      while (true) {
        vm.budget.tick();
        Object outcome = execute(frame, coroutine != null);
        if (outcome instanceof Frame callee) {
          link(frame, callee);
          frame = callee;
        } else if (outcome instanceof Yield yielded) {
          requireNonNull(coroutine).suspendAt(frame);
          return yielded.values;
        } else if (frame.caller == null) {
          return outcome;
        } else {
          frame = frame.caller;
          frame.receive(outcome);
        }
      }
    } catch (LuaError e) {
      throw unwind(frame, e);
    }
  }

  private static void link(Frame caller, Frame callee) {
    callee.tailCalled = caller.instruction().op == Op.TAIL_CALL;
    callee.caller = callee.tailCalled ? caller.caller : caller;
    callee.depth = callee.tailCalled ? caller.depth : caller.depth + 1;
    if (callee.depth == Budget.MAX_CALL_DEPTH) {
      throw LuaError.raised("stack overflow");
    }
  }

  private static LuaError unwind(Frame top, LuaError error) {
    for (Frame frame = top; frame != null; frame = frame.caller) {
      frame.closure.routine.leave(error, frame.pc);
      if (frame.tailCalled) {
        error.leaveUnknown();
      }
    }
    return error;
  }

  /** Returns the frame's results, a {@link Frame} that it calls, or a {@link Yield}. */
  private @Nullable Object execute(Frame frame, boolean mayYield) {
    Routine routine = frame.closure.routine;
    Instruction[] code = routine.prototype.code;
    @Nullable Object[] constants = routine.prototype.constants;
    @Nullable Object[] registers = frame.registers;
    int pc = frame.pc;
    while (true) {
      Instruction at = code[pc];
      frame.pc = pc++;
      // Reading two operands that may be unused is cheaper than a branch for each operation.
      Object a = read(at.a, registers, constants);
      Object b = read(at.b, registers, constants);
      switch (at.op) {
        case MOVE -> registers[at.target] = a;
        case NEW_CELL -> registers[at.target] = Operators.newCell(a);
        case GET_CELL -> registers[at.target] = Operators.getCell(a);
        case SET_CELL -> Operators.setCell(a, b);
        case UPVALUE -> registers[at.target] = frame.closure.cells[at.number()];
        case GET_GLOBAL -> registers[at.target] = Operators.getGlobal(vm, a);
        case SET_GLOBAL -> Operators.setGlobal(vm, a, b);
        case GET -> registers[at.target] = Operators.get(vm, a, b);
        case SET -> Operators.set(vm, a, b, read(at.operands[2], registers, constants));
        case NEW_TABLE -> registers[at.target] = Operators.newTable(at.number());
        case NEW_LIST ->
            registers[at.target] = Operators.newList(list(at, 0, registers, constants));
        case SET_ITEMS -> Operators.setItems(a, at.number(), list(at, 1, registers, constants));
        case ARGUMENT_TABLE -> registers[at.target] = Operators.argumentTable(a);
        case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER ->
            registers[at.target] = Arithmetic.apply(vm, at.op, a, b);
        case NEGATE -> registers[at.target] = Arithmetic.apply(vm, at.op, a, a);
        case NOT -> registers[at.target] = Operators.not(a);
        case LENGTH -> registers[at.target] = Operators.length(a);
        case CONCAT ->
            registers[at.target] = Operators.concat(vm, list(at, 0, registers, constants));
        case CLOSURE ->
            registers[at.target] =
                new Closure(routine.children[at.number()], list(at, 0, registers, constants));
        case VARARGS -> registers[at.target] = Values.tail(frame.args, at.number());
        case PICK -> registers[at.target] = Values.pick(a, at.number());
        case CALL, CALL_ALL, TAIL_CALL -> {
          Object outcome = call(a, list(at, 1, registers, constants), mayYield);
          if (outcome instanceof Frame || outcome instanceof Yield) {
            return outcome;
          }
          registers[at.target] = at.op == Op.CALL ? Values.first(outcome) : outcome;
        }
        case RETURN -> {
          return at.operands.length == 1 ? a : Values.results(list(at, 0, registers, constants));
        }
        case JUMP -> pc = at.destination();
        case IS_TRUE -> pc = next(at, Values.isTrue(a), pc);
        case IS_EQUAL -> pc = next(at, Comparisons.equal(vm, a, b), pc);
        case IS_LESS -> pc = next(at, Comparisons.less(vm, a, b), pc);
        case IS_AT_MOST -> pc = next(at, Comparisons.atMost(vm, a, b), pc);
        case LOOP -> {
          vm.budget.tick();
          Code.Loop compiled = routine.countIteration(at.number(), frame.pc);
          if (compiled != null && fits(compiled, mayYield)) {
            pc = runCompiled(compiled, frame);
          }
        }
        case FOR_BOUND -> registers[at.target] = Arithmetic.loopBound(a, at.number());
        case FOR_TEST -> {
          double step = Arithmetic.unbox(read(at.operands[2], registers, constants));
          pc = next(at, Arithmetic.isWithin(Arithmetic.unbox(a), Arithmetic.unbox(b), step), pc);
        }
        case CURSOR ->
            registers[at.target] = Cursor.open(a, b, read(at.operands[2], registers, constants));
        case ADVANCE -> pc = next(at, Cursor.advance(vm, a), pc);
        case ITEM -> registers[at.target] = Cursor.item(a, at.number());
      }
    }
  }

  private @Nullable Object call(
      @Nullable Object callee, @Nullable Object[] args, boolean mayYield) {
    if (callee instanceof Closure closure) {
      Code.Function compiled = closure.routine.compiled;
      return compiled != null && fits(compiled, mayYield)
          ? compiled.run(closure, args)
          : new Frame(closure, args);
    }
    if (callee instanceof LuaFunction function) {
      return mayYield && function == Coroutine.YIELD
          ? new Yield(Values.results(args))
          : function.call(args);
    }
    return call(Calls.handler(vm, callee), Values.spread(callee, args), mayYield);
  }

  private boolean fits(Code compiled, boolean mayYield) {
    return !compiled.callsOut || (!mayYield && vm.budget.hasRoomForCompiled());
  }

  private int runCompiled(Code.Loop loop, Frame frame) {
    try {
      vm.budget.enterCompiled();
      return loop.run(frame);
    } finally {
      vm.budget.leaveCompiled();
    }
  }

  private static int next(Instruction test, boolean outcome, int following) {
    return outcome == test.expects() ? test.destination() : following;
  }

  private static @Nullable Object read(
      int operand, @Nullable Object[] registers, @Nullable Object[] constants) {
    return operand >= 0 ? registers[operand] : constants[~operand];
  }

  private static @Nullable Object[] list(
      Instruction instruction,
      int from,
      @Nullable Object[] registers,
      @Nullable Object[] constants) {
    int[] operands = instruction.operands;
    @Nullable Object[] values = new Object[operands.length - from];
    for (int i = 0; i < values.length; i++) {
      values[i] = read(operands[from + i], registers, constants);
    }
    return instruction.spreads() ? Values.spread(values) : values;
  }
}
