package dev.mayfly.lua.compiler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The variables that the function being parsed can see. */
final class Scope {
  private static final int MAX_LOCALS = 200;
  private static final int MAX_UPVALUES = 60;

  final @Nullable Scope enclosing;
  final List<Expression> captures = new ArrayList<>();
  boolean hasVarargs;
  boolean readsVarargs;
  int openLoops;

  private final Lexer lexer;
  private final int line;
  private final List<Local> visible = new ArrayList<>();

  Scope(@Nullable Scope enclosing, Lexer lexer, int line) {
    this.enclosing = enclosing;
    this.lexer = lexer;
    this.line = line;
  }

  void declare(Local local) {
    checkLimit(visible.size(), MAX_LOCALS, "local variables");
    visible.add(local);
  }

  int mark() {
    return visible.size();
  }

  void forgetSince(int mark) {
    visible.subList(mark, visible.size()).clear();
  }

  /** The local variable or upvalue of that name, or null if it is a global. */
  @Nullable Expression resolve(String name) {
    for (Local local : visible.reversed()) {
      if (local.name.equals(name)) {
        local.used = true;
        return new Expression.LocalVariable(local);
      }
    }
    Expression outer = enclosing == null ? null : enclosing.resolve(name);
    if (outer == null) {
      return null;
    }
    Local local = requireNonNull(variableOf(outer));
    local.captured = true;
    if (!captures.contains(outer)) {
      checkLimit(captures.size(), MAX_UPVALUES, "upvalues");
      captures.add(outer);
    }
    return new Expression.Upvalue(local, captures.indexOf(outer));
  }

  static @Nullable Local variableOf(Expression expression) {
    return switch (expression) {
      case Expression.LocalVariable variable -> variable.local();
      case Expression.Upvalue upvalue -> upvalue.local();
      default -> null;
    };
  }

  private void checkLimit(int count, int limit, String what) {
    if (count == limit) {
      String function = enclosing == null ? "main function" : "function at line " + line;
      throw lexer.limitError(function + " has more than " + limit + " " + what);
    }
  }
}
