package dev.mayfly.lua.compiler;

import java.util.List;

/** The syntax tree of a statement. */
sealed interface Statement {
  record Declaration(List<Local> locals, List<Expression> values) implements Statement {}

  record Assignment(List<Expression> targets, List<Expression> values, int line)
      implements Statement {}

  record Evaluation(Expression.Call call) implements Statement {}

  record Block(List<Statement> body) implements Statement {}

  record If(List<Branch> branches, List<Statement> otherwise) implements Statement {}

  record Branch(Expression condition, List<Statement> body) {}

  record While(Expression condition, List<Statement> body, int line) implements Statement {}

  record Repeat(List<Statement> body, Expression until, int line) implements Statement {}

  /** {@code bounds} are the start, the limit and the step. */
  record NumericFor(Local variable, List<Expression> bounds, List<Statement> body, int line)
      implements Statement {}

  record GenericFor(List<Local> variables, List<Expression> values, List<Statement> body, int line)
      implements Statement {}

  record Return(List<Expression> values) implements Statement {}

  record Break() implements Statement {}
}
