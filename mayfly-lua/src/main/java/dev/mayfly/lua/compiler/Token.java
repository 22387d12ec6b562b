package dev.mayfly.lua.compiler;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of word in Lua source. */
enum Token {
  AND("and"),
  BREAK("break"),
  DO("do"),
  ELSE("else"),
  ELSEIF("elseif"),
  END("end"),
  FALSE("false"),
  FOR("for"),
  FUNCTION("function"),
  IF("if"),
  IN("in"),
  LOCAL("local"),
  NIL("nil"),
  NOT("not"),
  OR("or"),
  REPEAT("repeat"),
  RETURN("return"),
  THEN("then"),
  TRUE("true"),
  UNTIL("until"),
  WHILE("while"),
  PLUS("+"),
  MINUS("-"),
  STAR("*"),
  SLASH("/"),
  PERCENT("%"),
  CARET("^"),
  HASH("#"),
  EQUAL("=="),
  UNEQUAL("~="),
  AT_MOST("<="),
  AT_LEAST(">="),
  LESS("<"),
  GREATER(">"),
  ASSIGN("="),
  OPEN_PAREN("("),
  CLOSE_PAREN(")"),
  OPEN_BRACE("{"),
  CLOSE_BRACE("}"),
  OPEN_BRACKET("["),
  CLOSE_BRACKET("]"),
  SEMICOLON(";"),
  COLON(":"),
  COMMA(","),
  DOT("."),
  CONCAT(".."),
  DOTS("..."),
  NAME("<name>"),
  NUMBER("<number>"),
  STRING("<string>"),
  UNKNOWN("<symbol>"),
  EOF("<eof>");

  private static final Map<String, Token> BY_TEXT =
      Stream.of(values())
          .collect(Collectors.toUnmodifiableMap(token -> token.text, token -> token));

  final String text;

  Token(String text) {
    this.text = text;
  }

  static Token spelled(String text, Token otherwise) {
    return BY_TEXT.getOrDefault(text, otherwise);
  }

  boolean endsBlock() {
    return this == END || this == ELSE || this == ELSEIF || this == UNTIL || this == EOF;
  }
}
