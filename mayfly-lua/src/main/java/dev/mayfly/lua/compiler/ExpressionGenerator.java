package dev.mayfly.lua.compiler;

import dev.mayfly.lua.compiler.Expression.Call;
import dev.mayfly.lua.compiler.Expression.Comparison;
import dev.mayfly.lua.compiler.Expression.Constant;
import dev.mayfly.lua.compiler.Expression.Constructor;
import dev.mayfly.lua.compiler.Expression.Field;
import dev.mayfly.lua.compiler.Expression.Function;
import dev.mayfly.lua.compiler.Expression.Global;
import dev.mayfly.lua.compiler.Expression.Index;
import dev.mayfly.lua.compiler.Expression.LocalVariable;
import dev.mayfly.lua.compiler.Expression.Logical;
import dev.mayfly.lua.compiler.Expression.Operation;
import dev.mayfly.lua.compiler.Expression.Parenthesized;
import dev.mayfly.lua.compiler.Expression.Upvalue;
import dev.mayfly.lua.compiler.Expression.Varargs;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.Site.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The half of the code generator that translates expressions. */
abstract class ExpressionGenerator extends Assembler {
  private static final int ITEMS_PER_INSTRUCTION = 50;

  private final int parameters;

  ExpressionGenerator(String chunk, int parameters) {
    super(chunk);
    this.parameters = parameters;
  }

  abstract Prototype nested(Function function);

  /** Evaluates into a new register, unless a constant or a variable can serve as the operand. */
  final int operand(Expression expression) {
    return switch (expression) {
      case Constant constant -> constant(constant.value());
      case LocalVariable(Local local) when !local.livesInCell() -> local.register;
      default -> fresh(expression);
    };
  }

  final int fresh(Expression expression) {
    into(expression, free);
    return reserve();
  }

  /** Evaluates a call or {@code ...} into a new register that holds all its results. */
  final int allResults(Expression expression) {
    if (expression instanceof Call call) {
      call(call, Op.CALL_ALL, free);
    } else {
      emit(Op.VARARGS, free).number = parameters;
    }
    return reserve();
  }

  /** Whether {@link #into} leaves its target alone until it has read every variable. */
  static boolean writesTargetLast(Expression expression) {
    return expression instanceof Parenthesized(Expression inner)
        ? writesTargetLast(inner)
        : !(expression instanceof Logical || expression instanceof Constructor);
  }

  final void into(Expression expression, int target) {
    int mark = free;
    switch (expression) {
      case Constant _ -> emit(Op.MOVE, target, operand(expression));
      case LocalVariable(Local local) ->
          emit(local.livesInCell() ? Op.GET_CELL : Op.MOVE, target, local.register);
      case Upvalue _ -> emit(Op.GET_CELL, target, cell(expression));
      case Varargs _ -> emit(Op.PICK, target, allResults(expression));
      case Parenthesized(Expression inner) -> into(inner, target);
      case Call call -> call(call, Op.CALL, target);
      case Constructor(List<Field> fields) -> construct(fields, target);
      case Global global -> {
        line = global.line();
        emit(Op.GET_GLOBAL, target, constant(global.name()));
      }
      case Index index -> apply(Op.GET, List.of(index.object(), index.key()), index.line(), target);
      case Operation operation ->
          apply(operation.op(), operation.operands(), operation.line(), target);
      case Comparison _ -> materialize(expression, target);
      case Logical logical -> {
        Label done = new Label();
        into(logical.left(), target);
        jump(Op.IS_TRUE, done, target).expects = logical.isOr();
        into(logical.right(), target);
        place(done);
      }
      case Function function -> {
        int[] cells = function.captures().stream().mapToInt(this::cell).toArray();
        emit(Op.CLOSURE, target, cells).number = children.size();
        children.add(nested(function));
      }
    }
    free = mark;
  }

  /** The register with the cell of a local variable or an upvalue. */
  final int cell(Expression variable) {
    if (variable instanceof Upvalue upvalue) {
      emit(Op.UPVALUE, free).number = upvalue.index();
      return reserve();
    }
    Local local = ((LocalVariable) variable).local();
    if (local.livesInCell()) {
      return local.register;
    }
    emit(Op.NEW_CELL, free, local.register);
    return reserve();
  }

  /** Jumps to {@code label} if the truth of {@code condition} is {@code expected}. */
  final void branch(Expression condition, boolean expected, Label label) {
    int mark = free;
    switch (condition) {
      case Parenthesized(Expression inner) -> branch(inner, expected, label);
      case Comparison comparison -> compare(comparison, expected, label);
      case Operation not when not.op() == Op.NOT ->
          branch(not.operands().getFirst(), !expected, label);
      case Logical logical -> {
        Label decided = new Label();
        branch(logical.left(), logical.isOr(), logical.isOr() == expected ? label : decided);
        branch(logical.right(), expected, label);
        place(decided);
      }
      default -> jump(Op.IS_TRUE, label, operand(condition)).expects = expected;
    }
    free = mark;
  }

  /** Emits an instruction whose operands are {@code leading} and then the list {@code values}. */
  final Instruction emitList(Op op, int target, List<Expression> values, int... leading) {
    int[] operands = Arrays.copyOf(leading, leading.length + values.size());
    boolean spreads = !values.isEmpty() && values.getLast().isMultiple();
    for (int i = 0; i < values.size(); i++) {
      boolean all = spreads && i == values.size() - 1;
      operands[leading.length + i] = all ? allResults(values.get(i)) : operand(values.get(i));
    }
    Instruction instruction = emit(op, target, operands);
    instruction.spreads = spreads;
    return instruction;
  }

  final void call(Call call, Op op, int target) {
    int mark = free;
    int callee = operand(call.callee());
    List<Name> names = List.of(nameOf(call.callee()));
    Instruction instruction;
    if (call.method() == null) {
      instruction = emitList(op, target, call.args(), callee);
    } else {
      line = call.line();
      int method = reserve();
      emit(Op.GET, method, callee, constant(call.method())).names = names;
      instruction = emitList(op, target, call.args(), method, callee);
      names = List.of(new Name("method", call.method().toString()));
    }
    instruction.names = names;
    instruction.line = call.line();
    free = mark;
  }

  static Name nameOf(Expression expression) {
    return switch (expression) {
      case LocalVariable variable -> new Name("local", variable.local().name);
      case Upvalue upvalue -> new Name("upvalue", upvalue.local().name);
      case Global global -> new Name("global", global.name().toString());
      case Index index ->
          new Name("field", index.key() instanceof Constant(LuaString key) ? key.toString() : "?");
      case Parenthesized(Expression inner) -> nameOf(inner);
      default -> Name.NONE;
    };
  }

  private void apply(Op op, List<Expression> values, int sourceLine, int target) {
    int[] operands =
        op == Op.CONCAT ? values.stream().mapToInt(this::operand).toArray() : operands(values);
    line = sourceLine;
    emit(op, target, operands).names = values.stream().map(ExpressionGenerator::nameOf).toList();
  }

  /**
   * The operands of one operation. Lua reads a local variable only when it operates, so in {@code n
   * + f()} it sees what {@code f} did to {@code n}.
   */
  final int[] operands(List<Expression> values) {
    int[] operands = new int[values.size()];
    for (boolean locals : new boolean[] {false, true}) {
      for (int i = 0; i < operands.length; i++) {
        if (isLocal(values.get(i)) == locals) {
          operands[i] = operand(values.get(i));
        }
      }
    }
    return operands;
  }

  private static boolean isLocal(Expression expression) {
    return expression instanceof Parenthesized(Expression inner)
        ? isLocal(inner)
        : expression instanceof LocalVariable;
  }

  private void compare(Comparison comparison, boolean expected, Label label) {
    int[] both = operands(List.of(comparison.left(), comparison.right()));
    int left = both[0];
    int right = both[1];
    line = comparison.line();
    Instruction test =
        switch (comparison.operator()) {
          case LESS -> jump(Op.IS_LESS, label, left, right);
          case GREATER -> jump(Op.IS_LESS, label, right, left);
          case AT_MOST -> jump(Op.IS_AT_MOST, label, left, right);
          case AT_LEAST -> jump(Op.IS_AT_MOST, label, right, left);
          default -> jump(Op.IS_EQUAL, label, left, right);
        };
    test.expects = expected != (comparison.operator() == Token.UNEQUAL);
  }

  private void materialize(Expression condition, int target) {
    Label isFalse = new Label();
    Label done = new Label();
    branch(condition, false, isFalse);
    emit(Op.MOVE, target, constant(true));
    jump(Op.JUMP, done);
    place(isFalse);
    emit(Op.MOVE, target, constant(false));
    place(done);
  }

  private void construct(List<Field> fields, int target) {
    int keyed = (int) fields.stream().filter(field -> field.key() != null).count();
    if (keyed == 0 && !fields.isEmpty() && fields.size() <= ITEMS_PER_INSTRUCTION) {
      emitList(Op.NEW_LIST, target, fields.stream().map(Field::value).toList());
      return;
    }
    emit(Op.NEW_TABLE, target).number = keyed;
    if (target == free) {
      reserve();
    }
    int mark = free;
    int stored = 0;
    List<Integer> pending = new ArrayList<>(List.of(target));
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      boolean last = i == fields.size() - 1;
      boolean spreads = last && field.key() == null && field.value().isMultiple();
      if (field.key() == null) {
        pending.add(spreads ? allResults(field.value()) : operand(field.value()));
      } else {
        int itemsEnd = free;
        effect(Op.SET, target, operand(field.key()), operand(field.value())).line = field.line();
        free = itemsEnd;
      }
      if (pending.size() > ITEMS_PER_INSTRUCTION || (last && pending.size() > 1)) {
        Instruction store = effect(Op.SET_ITEMS, pending.stream().mapToInt(r -> r).toArray());
        store.number = stored;
        store.spreads = spreads;
        stored += pending.size() - 1;
        pending.subList(1, pending.size()).clear();
        free = mark;
      }
    }
  }
}
