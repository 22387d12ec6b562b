package dev.mayfly.lua.compiler;

import dev.mayfly.lua.compiler.Expression.Call;
import dev.mayfly.lua.compiler.Expression.Constant;
import dev.mayfly.lua.compiler.Expression.Field;
import dev.mayfly.lua.compiler.Expression.Index;
import dev.mayfly.lua.compiler.Expression.Operation;
import dev.mayfly.lua.value.LuaString;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The half of the parser that reads expressions. */
abstract class ExpressionParser {
  private static final int MAX_NESTING = 200;

  /** Lua reads chains such as {@code a + b + c} in a loop, but their tree is walked recursively. */
  private static final int MAX_TREE_HEIGHT = 300;

  private static final int UNARY_PRIORITY = 8;

  final Lexer lexer;
  final Set<String> globalsRead = new HashSet<>();
  Scope scope;

  private int nesting;

  /** The height of the tallest tree read since the current expression began. */
  private int height;

  ExpressionParser(Lexer lexer) {
    this.lexer = lexer;
    this.scope = new Scope(null, lexer, 0);
  }

  abstract Expression.Function function(boolean isMethod, int line);

  final void enterLevel() {
    if (++nesting >= MAX_NESTING) {
      throw lexer.limitError("chunk has too many syntax levels");
    }
  }

  final void leaveLevel() {
    nesting--;
  }

  final List<Expression> expressions() {
    List<Expression> list = new ArrayList<>();
    do {
      list.add(expression());
    } while (lexer.accept(Token.COMMA));
    return list;
  }

  final Expression expression() {
    return tighterThan(0);
  }

  final Expression variable() {
    String name = lexer.name();
    Expression local = scope.resolve(name);
    if (local != null) {
      return local;
    }
    globalsRead.add(name);
    return new Expression.Global(lexer.intern(name), lexer.previousLine());
  }

  final Expression field(Expression object) {
    Constant key = new Constant(lexer.intern(lexer.name()));
    return grown(new Index(object, key, lexer.previousLine()));
  }

  /** A variable or a parenthesized expression, with the fields and calls that follow it. */
  final Expression suffixed() {
    int outerHeight = height;
    height = 0;
    Expression result = prefix();
    for (Expression longer = suffix(result); longer != null; longer = suffix(result)) {
      result = longer;
    }
    height = Math.max(height, outerHeight);
    return result;
  }

  private Expression grown(Expression node) {
    if (++height > MAX_TREE_HEIGHT) {
      throw lexer.error("function or expression too complex");
    }
    return node;
  }

  private Expression prefix() {
    int line = lexer.line();
    if (lexer.token() == Token.NAME) {
      return variable();
    }
    if (!lexer.accept(Token.OPEN_PAREN)) {
      throw lexer.error("unexpected symbol");
    }
    Expression inner = expression();
    lexer.close(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    return new Expression.Parenthesized(inner);
  }

  private @Nullable Expression suffix(Expression object) {
    if (lexer.accept(Token.DOT)) {
      return field(object);
    }
    if (lexer.token() == Token.OPEN_BRACKET) {
      return grown(new Index(object, bracketed(), lexer.previousLine()));
    }
    if (lexer.accept(Token.COLON)) {
      return call(object, lexer.intern(lexer.name()));
    }
    return switch (lexer.token()) {
      case OPEN_PAREN, OPEN_BRACE, STRING -> call(object, null);
      default -> null;
    };
  }

  private Expression bracketed() {
    lexer.advance();
    Expression key = expression();
    lexer.expect(Token.CLOSE_BRACKET);
    return key;
  }

  private Expression call(Expression callee, @Nullable LuaString method) {
    int line = lexer.line();
    List<Expression> args;
    if (lexer.token() == Token.OPEN_BRACE || lexer.token() == Token.STRING) {
      args = List.of(simple());
    } else if (lexer.token() != Token.OPEN_PAREN) {
      throw lexer.error("function arguments expected");
    } else if (line != lexer.previousLine()) {
      throw lexer.error("ambiguous syntax (function call x new statement)");
    } else {
      lexer.advance();
      args = lexer.token() == Token.CLOSE_PAREN ? List.of() : expressions();
      lexer.close(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    }
    return grown(new Call(callee, method, args, line));
  }

  private Expression simple() {
    return switch (lexer.token()) {
      case NUMBER, STRING -> consumed(new Constant(lexer.value()));
      case NIL -> consumed(new Constant(null));
      case TRUE -> consumed(new Constant(true));
      case FALSE -> consumed(new Constant(false));
      case DOTS -> {
        if (!scope.hasVarargs) {
          throw lexer.error("cannot use '...' outside a vararg function");
        }
        scope.readsVarargs = true;
        yield consumed(new Expression.Varargs());
      }
      case OPEN_BRACE -> constructor();
      case FUNCTION -> {
        lexer.advance();
        yield function(false, lexer.line());
      }
      default -> suffixed();
    };
  }

  private Expression consumed(Expression expression) {
    lexer.advance();
    return expression;
  }

  private Expression constructor() {
    int line = lexer.line();
    lexer.advance();
    List<Field> fields = new ArrayList<>();
    while (lexer.token() != Token.CLOSE_BRACE) {
      Expression key = null;
      if (lexer.token() == Token.OPEN_BRACKET) {
        key = bracketed();
      } else if (lexer.token() == Token.NAME && lexer.isFollowedByAssignment()) {
        key = new Constant(lexer.intern(lexer.name()));
      }
      if (key != null) {
        lexer.expect(Token.ASSIGN);
      }
      fields.add(new Field(key, expression(), lexer.previousLine()));
      if (!lexer.accept(Token.COMMA) && !lexer.accept(Token.SEMICOLON)) {
        break;
      }
    }
    lexer.close(Token.CLOSE_BRACE, Token.OPEN_BRACE, line);
    return new Expression.Constructor(fields);
  }

  private Expression tighterThan(int limit) {
    enterLevel();
    int outerHeight = height;
    height = 0;
    Expression left = unary();
    for (Token operator = lexer.token(); priority(operator) > limit; operator = lexer.token()) {
      lexer.advance();
      boolean bindsRight = operator == Token.CARET || operator == Token.CONCAT;
      Expression right = tighterThan(priority(operator) - (bindsRight ? 1 : 0));
      left = grown(binary(operator, left, right, lexer.previousLine()));
    }
    height = Math.max(height, outerHeight);
    leaveLevel();
    return left;
  }

  private Expression unary() {
    Op op =
        switch (lexer.token()) {
          case NOT -> Op.NOT;
          case MINUS -> Op.NEGATE;
          case HASH -> Op.LENGTH;
          default -> null;
        };
    if (op == null) {
      return simple();
    }
    lexer.advance();
    Expression operand = tighterThan(UNARY_PRIORITY);
    if (op == Op.NEGATE && operand instanceof Constant(Double number)) {
      return new Constant(-number);
    }
    return new Operation(op, List.of(operand), lexer.previousLine());
  }

  private static int priority(Token operator) {
    return switch (operator) {
      case OR -> 1;
      case AND -> 2;
      case EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST -> 3;
      case CONCAT -> 5;
      case PLUS, MINUS -> 6;
      case STAR, SLASH, PERCENT -> 7;
      case CARET -> 10;
      default -> 0;
    };
  }

  private static Expression binary(Token operator, Expression left, Expression right, int line) {
    List<Expression> both = List.of(left, right);
    return switch (operator) {
      case AND, OR -> new Expression.Logical(operator == Token.OR, left, right);
      case PLUS -> new Operation(Op.ADD, both, line);
      case MINUS -> new Operation(Op.SUBTRACT, both, line);
      case STAR -> new Operation(Op.MULTIPLY, both, line);
      case SLASH -> new Operation(Op.DIVIDE, both, line);
      case PERCENT -> new Operation(Op.MODULO, both, line);
      case CARET -> new Operation(Op.POWER, both, line);
      case CONCAT -> {
        boolean chained = right instanceof Operation rest && rest.op() == Op.CONCAT;
        List<Expression> parts =
            new ArrayList<>(chained ? ((Operation) right).operands() : List.of(right));
        parts.addFirst(left);
        yield new Operation(Op.CONCAT, parts, line);
      }
      default -> new Expression.Comparison(operator, left, right, line);
    };
  }
}
