package dev.mayfly.lua.compiler;

import dev.mayfly.lua.compiler.Expression.Function;
import dev.mayfly.lua.compiler.Statement.Assignment;
import dev.mayfly.lua.compiler.Statement.Branch;
import dev.mayfly.lua.compiler.Statement.Declaration;
import java.util.ArrayList;
import java.util.List;

/** Reads a chunk into a syntax tree, by recursive descent. */
final class Parser extends ExpressionParser {
  Parser(Lexer lexer) {
    super(lexer);
  }

  Function chunk() {
    scope.hasVarargs = true;
    List<Statement> body = statements();
    lexer.expect(Token.EOF);
    return new Function(List.of(), null, scope.readsVarargs, List.of(), body);
  }

  @Override
  Function function(boolean isMethod, int line) {
    Scope enclosing = scope;
    Scope own = new Scope(enclosing, lexer, line);
    scope = own;
    List<Local> parameters = parameters();
    if (isMethod) {
      parameters.addFirst(new Local("self"));
    }
    parameters.forEach(own::declare);
    Local arg = new Local("arg");
    if (own.hasVarargs) {
      own.declare(arg);
    }
    List<Statement> body = statements();
    lexer.close(Token.END, Token.FUNCTION, line);
    scope = enclosing;
    return new Function(parameters, arg.used ? arg : null, own.readsVarargs, own.captures, body);
  }

  private List<Local> parameters() {
    List<Local> parameters = new ArrayList<>();
    lexer.expect(Token.OPEN_PAREN);
    if (lexer.token() != Token.CLOSE_PAREN) {
      do {
        if (lexer.token() == Token.NAME) {
          parameters.add(new Local(lexer.name()));
        } else if (lexer.accept(Token.DOTS)) {
          scope.hasVarargs = true;
        } else {
          throw lexer.error("<name> or '...' expected");
        }
      } while (!scope.hasVarargs && lexer.accept(Token.COMMA));
    }
    lexer.expect(Token.CLOSE_PAREN);
    return parameters;
  }

  private List<Statement> statements() {
    enterLevel();
    List<Statement> body = new ArrayList<>();
    boolean mustEnd = false;
    while (!mustEnd && !lexer.token().endsBlock()) {
      mustEnd = lexer.token() == Token.RETURN || lexer.token() == Token.BREAK;
      addStatement(body);
      lexer.accept(Token.SEMICOLON);
    }
    leaveLevel();
    return body;
  }

  private List<Statement> block(List<Local> variables) {
    int mark = scope.mark();
    variables.forEach(scope::declare);
    List<Statement> body = statements();
    scope.forgetSince(mark);
    return body;
  }

  private void addStatement(List<Statement> body) {
    int line = lexer.line();
    if (lexer.accept(Token.LOCAL)) {
      body.addAll(lexer.accept(Token.FUNCTION) ? localFunction() : List.of(declaration()));
    } else if (lexer.accept(Token.IF)) {
      body.add(conditional(line));
    } else if (lexer.accept(Token.WHILE)) {
      body.add(new Statement.While(expression(), loopBody(List.of(), Token.WHILE, line), line));
    } else if (lexer.accept(Token.DO)) {
      body.add(new Statement.Block(block(List.of())));
      lexer.close(Token.END, Token.DO, line);
    } else if (lexer.accept(Token.FOR)) {
      body.add(forLoop(line));
    } else if (lexer.accept(Token.REPEAT)) {
      body.add(repeatLoop(line));
    } else if (lexer.accept(Token.FUNCTION)) {
      body.add(namedFunction(line));
    } else if (lexer.accept(Token.RETURN)) {
      boolean bare = lexer.token().endsBlock() || lexer.token() == Token.SEMICOLON;
      body.add(new Statement.Return(bare ? List.of() : expressions()));
    } else if (lexer.accept(Token.BREAK)) {
      if (scope.openLoops == 0) {
        throw lexer.error("no loop to break");
      }
      body.add(new Statement.Break());
    } else {
      body.add(callOrAssignment());
    }
  }

  private Statement conditional(int line) {
    List<Branch> branches = new ArrayList<>();
    do {
      Expression condition = expression();
      lexer.expect(Token.THEN);
      branches.add(new Branch(condition, block(List.of())));
    } while (lexer.accept(Token.ELSEIF));
    List<Statement> otherwise = lexer.accept(Token.ELSE) ? block(List.of()) : List.of();
    lexer.close(Token.END, Token.IF, line);
    return new Statement.If(branches, otherwise);
  }

  private List<Statement> loopBody(List<Local> variables, Token opener, int line) {
    lexer.expect(Token.DO);
    scope.openLoops++;
    List<Statement> body = block(variables);
    scope.openLoops--;
    lexer.close(Token.END, opener, line);
    return body;
  }

  private Statement repeatLoop(int line) {
    int mark = scope.mark();
    scope.openLoops++;
    List<Statement> body = statements();
    scope.openLoops--;
    lexer.close(Token.UNTIL, Token.REPEAT, line);
    Expression until = expression();
    scope.forgetSince(mark);
    return new Statement.Repeat(body, until, line);
  }

  private Statement forLoop(int line) {
    List<Local> variables = names();
    if (variables.size() == 1 && lexer.accept(Token.ASSIGN)) {
      Expression start = expression();
      lexer.expect(Token.COMMA);
      Expression limit = expression();
      Expression step = lexer.accept(Token.COMMA) ? expression() : new Expression.Constant(1.0);
      List<Statement> body = loopBody(variables, Token.FOR, line);
      return new Statement.NumericFor(
          variables.getFirst(), List.of(start, limit, step), body, line);
    }
    if (variables.size() == 1 && lexer.token() != Token.IN) {
      throw lexer.error("'=' or 'in' expected");
    }
    lexer.expect(Token.IN);
    List<Expression> values = expressions();
    return new Statement.GenericFor(variables, values, loopBody(variables, Token.FOR, line), line);
  }

  private List<Local> names() {
    List<Local> locals = new ArrayList<>();
    do {
      locals.add(new Local(lexer.name()));
    } while (lexer.accept(Token.COMMA));
    return locals;
  }

  private Statement declaration() {
    List<Local> locals = names();
    List<Expression> values = lexer.accept(Token.ASSIGN) ? expressions() : List.of();
    locals.forEach(scope::declare);
    return new Declaration(locals, values);
  }

  private List<Statement> localFunction() {
    Local local = new Local(lexer.name());
    scope.declare(local);
    int line = lexer.line();
    List<Expression> function = List.of(function(false, line));
    if (!local.captured) {
      return List.of(new Declaration(List.of(local), function));
    }
    // It captures itself, before it has a value.
    return List.of(
        new Declaration(List.of(local), List.of()),
        assignment(List.of(new Expression.LocalVariable(local)), function, line));
  }

  private Statement namedFunction(int line) {
    Expression target = variable();
    while (lexer.accept(Token.DOT)) {
      target = field(target);
    }
    boolean isMethod = lexer.accept(Token.COLON);
    if (isMethod) {
      target = field(target);
    }
    return assignment(List.of(target), List.of(function(isMethod, line)), line);
  }

  private Statement callOrAssignment() {
    Expression first = suffixed();
    if (first instanceof Expression.Call call) {
      return new Statement.Evaluation(call);
    }
    List<Expression> targets = new ArrayList<>(List.of(assignable(first)));
    while (lexer.accept(Token.COMMA)) {
      targets.add(assignable(suffixed()));
    }
    lexer.expect(Token.ASSIGN);
    return assignment(targets, expressions(), lexer.previousLine());
  }

  private Expression assignable(Expression target) {
    if (target instanceof Expression.Call || target instanceof Expression.Parenthesized) {
      throw lexer.error("syntax error");
    }
    return target;
  }

  private static Statement assignment(List<Expression> targets, List<Expression> values, int line) {
    for (Expression target : targets) {
      Local local = Scope.variableOf(target);
      if (local != null) {
        local.reassigned = true;
      }
    }
    return new Assignment(targets, values, line);
  }
}
