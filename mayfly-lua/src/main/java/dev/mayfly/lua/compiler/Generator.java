package dev.mayfly.lua.compiler;

import dev.mayfly.lua.compiler.Expression.Function;
import dev.mayfly.lua.compiler.Expression.Index;
import dev.mayfly.lua.compiler.Expression.LocalVariable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Translates a function's syntax tree into register code. */
final class Generator extends ExpressionGenerator {
  private final Deque<Label> loopEnds = new ArrayDeque<>();

  private Generator(String chunk, int parameters) {
    super(chunk, parameters);
  }

  static Prototype generate(Function function, String chunk) {
    int parameters = function.parameters().size();
    Generator generator = new Generator(chunk, parameters);
    generator.prologue(function);
    generator.block(function.body());
    generator.effect(Op.RETURN);
    return new Prototype(generator, parameters);
  }

  @Override
  Prototype nested(Function function) {
    return generate(function, chunk);
  }

  private void prologue(Function function) {
    function.parameters().forEach(parameter -> bind(parameter, reserve()));
    Local arg = function.arg();
    if (arg != null && function.readsVarargs()) {
      bind(arg, fresh(new Expression.Constant(null)));
    } else if (arg != null) {
      int register = allResults(new Expression.Varargs());
      emit(Op.ARGUMENT_TABLE, register, register);
      bind(arg, register);
    }
  }

  /** Makes {@code register}, which holds the first value of {@code local}, its home. */
  private void bind(Local local, int register) {
    local.register = register;
    if (local.livesInCell()) {
      emit(Op.NEW_CELL, register, register);
    }
  }

  private void block(List<Statement> body) {
    int mark = free;
    body.forEach(this::statement);
    free = mark;
  }

  private void statement(Statement statement) {
    int mark = free;
    switch (statement) {
      case Statement.Declaration(List<Local> locals, List<Expression> values) -> {
        evaluate(values, locals.size());
        for (Local local : locals) {
          bind(local, mark++);
        }
      }
      case Statement.Assignment assignment -> assign(assignment);
      case Statement.Evaluation(Expression.Call call) -> call(call, Op.CALL_ALL, free);
      case Statement.Block(List<Statement> body) -> block(body);
      case Statement.If conditional -> conditional(conditional);
      case Statement.While loop -> whileLoop(loop);
      case Statement.Repeat loop -> repeatLoop(loop);
      case Statement.NumericFor loop -> numericLoop(loop);
      case Statement.GenericFor loop -> genericLoop(loop);
      case Statement.Return(List<Expression> values) -> leave(values);
      case Statement.Break _ -> jump(Op.JUMP, loopEnds.getLast());
    }
    free = mark;
  }

  /** Evaluates {@code values} into the next {@code count} registers, padding them with nil. */
  private void evaluate(List<Expression> values, int count) {
    int end = free + count;
    boolean expands = values.size() < count && !values.isEmpty() && values.getLast().isMultiple();
    values.subList(0, values.size() - (expands ? 1 : 0)).forEach(this::fresh);
    if (expands) {
      int results = allResults(values.getLast());
      while (free < end) {
        int register = reserve();
        emit(Op.PICK, register, results).number = register - results;
      }
      emit(Op.PICK, results, results);
    }
    while (free < end) {
      emit(Op.MOVE, reserve(), constant(null));
    }
    free = end;
  }

  private void assign(Statement.Assignment assignment) {
    List<Expression> targets = assignment.targets();
    List<Expression> values = assignment.values();
    boolean single = targets.size() == 1 && values.size() == 1;
    if (single
        && targets.getFirst() instanceof LocalVariable(Local local)
        && !local.livesInCell()
        && writesTargetLast(values.getFirst())) {
      into(values.getFirst(), local.register);
      return;
    }
    if (single && targets.getFirst() instanceof Index index) {
      int[] all = operands(List.of(index.object(), index.key(), values.getFirst()));
      line = assignment.line();
      store(index, all[0], all[1], all[2]);
      return;
    }
    // With several targets, one store may change a variable that another reads: copy them first.
    int[] objects = new int[targets.size()];
    int[] keys = new int[targets.size()];
    for (int i = 0; i < targets.size(); i++) {
      if (targets.get(i) instanceof Index index) {
        objects[i] = fresh(index.object());
        keys[i] = fresh(index.key());
      }
    }
    int first = single ? operand(values.getFirst()) : free;
    if (!single) {
      evaluate(values, targets.size());
    }
    line = assignment.line();
    for (int i = targets.size() - 1; i >= 0; i--) {
      store(targets.get(i), objects[i], keys[i], first + i);
    }
  }

  private void store(Expression target, int object, int key, int value) {
    switch (target) {
      case Index index ->
          effect(Op.SET, object, key, value).names = List.of(nameOf(index.object()));
      case Expression.Global global -> effect(Op.SET_GLOBAL, constant(global.name()), value);
      case LocalVariable(Local local) when !local.livesInCell() ->
          emit(Op.MOVE, local.register, value);
      default -> effect(Op.SET_CELL, cell(target), value);
    }
  }

  private void conditional(Statement.If conditional) {
    Label done = new Label();
    for (Statement.Branch branch : conditional.branches()) {
      Label next = new Label();
      branch(branch.condition(), false, next);
      block(branch.body());
      if (conditional.branches().size() > 1 || !conditional.otherwise().isEmpty()) {
        jump(Op.JUMP, done);
      }
      place(next);
    }
    block(conditional.otherwise());
    place(done);
  }

  private void leave(List<Expression> values) {
    if (values.size() == 1 && values.getFirst() instanceof Expression.Call call) {
      call(call, Op.TAIL_CALL, free);
      effect(Op.RETURN, reserve()).spreads = true;
    } else {
      emitList(Op.RETURN, Instruction.NO_TARGET, values);
    }
  }

  /** Emits a loop around {@code iteration}, which is given the label that ends it. */
  private void loop(int sourceLine, Consumer<Label> iteration) {
    Label head = new Label();
    Label end = new Label();
    line = sourceLine;
    place(head);
    jump(Op.LOOP, end).number = loops++;
    loopEnds.addLast(end);
    iteration.accept(end);
    loopEnds.removeLast();
    jump(Op.JUMP, head);
    place(end);
  }

  private void whileLoop(Statement.While loop) {
    loop(
        loop.line(),
        end -> {
          branch(loop.condition(), false, end);
          block(loop.body());
        });
  }

  private void repeatLoop(Statement.Repeat loop) {
    loop(
        loop.line(),
        end -> {
          loop.body().forEach(this::statement);
          branch(loop.until(), true, end);
        });
  }

  private void numericLoop(Statement.NumericFor loop) {
    int[] bounds = new int[3];
    for (int i = 0; i < bounds.length; i++) {
      Expression bound = loop.bounds().get(i);
      boolean fixed = i > 0 && bound instanceof Expression.Constant(Double _);
      bounds[i] = fixed ? operand(bound) : fresh(bound);
    }
    line = loop.line();
    for (int i = 0; i < bounds.length; i++) {
      if (bounds[i] >= 0) {
        emit(Op.FOR_BOUND, bounds[i], bounds[i]).number = i;
      }
    }
    int counter = bounds[0];
    loop(
        loop.line(),
        end -> {
          jump(Op.FOR_TEST, end, bounds);
          int home = counter;
          if (loop.variable().reassigned) {
            home = reserve();
            emit(Op.MOVE, home, counter);
          }
          bind(loop.variable(), home);
          block(loop.body());
          emit(Op.ADD, counter, counter, bounds[2]);
        });
  }

  private void genericLoop(Statement.GenericFor loop) {
    int cursor = free;
    evaluate(loop.values(), 3);
    emit(Op.CURSOR, cursor, cursor, cursor + 1, cursor + 2);
    free = cursor + 1;
    loop(
        loop.line(),
        end -> {
          jump(Op.ADVANCE, end, cursor);
          for (int i = 0; i < loop.variables().size(); i++) {
            Local variable = loop.variables().get(i);
            if (variable.used) {
              int register = reserve();
              emit(Op.ITEM, register, cursor).number = i;
              bind(variable, register);
            }
          }
          block(loop.body());
        });
  }
}
