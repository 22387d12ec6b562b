package dev.mayfly.lua.compiler;

import dev.mayfly.lua.value.LuaString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The syntax tree of an expression, with its variables resolved. */
sealed interface Expression {
  /** Whether it yields all its values when it stands last in a list. */
  default boolean isMultiple() {
    return this instanceof Call || this instanceof Varargs;
  }

  record Constant(@Nullable Object value) implements Expression {}

  record Varargs() implements Expression {}

  record LocalVariable(Local local) implements Expression {}

  record Upvalue(Local local, int index) implements Expression {}

  record Global(LuaString name, int line) implements Expression {}

  record Index(Expression object, Expression key, int line) implements Expression {}

  /** With a {@code method}, {@code callee} is the object that has it. */
  record Call(Expression callee, @Nullable LuaString method, List<Expression> args, int line)
      implements Expression {}

  /** Arithmetic, {@code not}, length or concatenation. */
  record Operation(Op op, List<Expression> operands, int line) implements Expression {}

  record Comparison(Token operator, Expression left, Expression right, int line)
      implements Expression {}

  record Logical(boolean isOr, Expression left, Expression right) implements Expression {}

  record Parenthesized(Expression inner) implements Expression {}

  record Constructor(List<Field> fields) implements Expression {}

  /** A constructor's field, which is positional if it has no key. */
  record Field(@Nullable Expression key, Expression value, int line) {}

  /**
   * A function's body.
   *
   * @param arg the table of extra arguments that Lua 5.0 code expects, if the body reads it
   * @param captures the variables of the enclosing function that are its upvalues
   */
  record Function(
      List<Local> parameters,
      @Nullable Local arg,
      boolean readsVarargs,
      List<Expression> captures,
      List<Statement> body)
      implements Expression {}
}
