package dev.mayfly.lua;

import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes random bodies of Lua functions, many of which fail on purpose. */
final class SnippetGenerator {
  private static final String[] NUMBERS = {
    "0",
    "1",
    "2",
    "3",
    "7",
    "255",
    "256",
    "65536",
    "0.5",
    "0.1",
    "2.5",
    "1e15",
    "1e-7",
    "2^31",
    "2^32",
    "2^53",
    "1e100",
    "123456.789",
    "0.000123456",
    "99999.95",
    "1700000000.123"
  };
  private static final String[] OTHERS = {
    "nil",
    "true",
    "false",
    "'10'",
    "' 0x1f '",
    "'abc'",
    "''",
    "'1e2'",
    "{}",
    "t",
    "t.x",
    "t[1]",
    "t.y"
  };
  private static final String[] OPERATORS = {
    "+", "-", "*", "/", "%", "+", "-", "*", "..", "==", "~=", "<", "<=", ">", ">=", "and", "or"
  };
  private static final String[] PATTERN_PARTS = {
    "a", "b", ".", "%a", "%d", "%s", "%w", "%p", "%S", "%u", "[ab]", "[^a]", "[a-c%d]", "[]]",
    "[a-]", "*", "+", "-", "?", "*", "+", "(", ")", "()", "(%a+)", "(.)", "(.-)", "%1", "^", "$",
    "%b()", "%f[%w]", "%.", "%", "[", " "
  };
  private static final String[] JSON_PARTS = {
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\"a\"",
    "\"\\\\n\"",
    "\"\\\\u00e9\"",
    "\"\\\\x\"",
    "\"",
    "1",
    "-2.5e3",
    "-",
    "true",
    "null",
    "nul",
    " ",
    "[1,2]",
    "{\"k\":[]}"
  };
  private static final String[] STRUCT_PARTS = {
    "b", "B", "h", "H", "i", "I", "l", "L", "i3", "I2", "f", "d", "x", ">", "<", "!4", "!", "s",
    "c1"
  };

  private final Random random;

  SnippetGenerator(long seed) {
    this.random = new Random(seed);
  }

  String next() {
    return switch (random.nextInt(12)) {
      case 0, 1 -> program("return " + expression(3));
      case 2, 3 -> program(statements(2) + " return a, b, c, t");
      case 4 -> format();
      case 5, 6 -> pattern();
      case 7 -> "return cjson.decode('" + several(6, "", () -> pick(JSON_PARTS)) + "')";
      case 8 -> codec();
      case 9 -> tableCalls();
      default -> libraryCall();
    };
  }

  private String program(String body) {
    return "local a, b, c, t = %s, %s, %s, {4, 5, x = 6} local function f(p, q) c = p return q, p end %s"
        .formatted(number(), number(), number(), body);
  }

  private String statements(int depth) {
    return several(3, " ", () -> statement(depth));
  }

  private String statement(int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 10)) {
      case 0, 1 -> pick("a", "b", "c", "t.x", "t[2]") + " = " + expression(2) + ";";
      case 2 -> pick("a, b", "b, t.x", "t[1], a") + " = " + pick("b, a", "f(a, b)", "1") + ";";
      case 3 -> "local " + pick("a", "b") + " = " + expression(1) + ";";
      case 4, 5 ->
          "if %s then %s else %s end"
              .formatted(expression(2), statements(depth - 1), statements(depth - 1));
      case 6, 7 -> "for i = 1, 3 do a = a + i; " + statements(depth - 1) + " end";
      case 8 -> "for k, v in ipairs({1, 2}) do b = v * k; " + statements(depth - 1) + " end";
      default ->
          "do local n = 0 while n < 3 do n = n + 1; %s if %s then break end end end"
              .formatted(statements(depth - 1), expression(1));
    };
  }

  private String expression(int depth) {
    if (depth == 0) {
      return random.nextInt(8) == 0 ? pick(OTHERS) : pick("a", "b", "c", number());
    }
    String left = expression(depth - 1);
    String right = expression(random.nextInt(depth));
    return switch (random.nextInt(10)) {
      case 0 -> pick("- ", "- ", "not ", "#") + left;
      case 1 -> "(" + left + ")";
      case 2 -> pick("f(", "math.max(", "select(2, ") + left + ", " + right + ")";
      default -> left + " " + pick(OPERATORS) + " " + right;
    };
  }

  private String number() {
    String magnitude =
        random.nextInt(4) > 0
            ? pick(NUMBERS)
            : Double.toString(random.nextDouble() * Math.pow(10, random.nextInt(-8, 18)));
    // Lua keeps one constant for 0 and -0, so a literal -0 depends on what came before it.
    return random.nextInt(4) == 0 && !magnitude.equals("0") ? "(-" + magnitude + ")" : magnitude;
  }

  private String text() {
    return "'"
        + several(10, "", () -> pick("a", "a", "b", "C", "1", " ", "(", ")", ".", "]", "\\200"))
        + "'";
  }

  private String position() {
    return Integer.toString(random.nextInt(-6, 9));
  }

  private String format() {
    String specification =
        pick("", "", "-", "+", " ", "#", "0", "+0", "-#")
            + pick("", "", "5", "20")
            + pick("", "", ".0", ".2", ".14", ".17", ".30")
            + pick("d", "i", "u", "o", "x", "X", "e", "E", "f", "f", "g", "g", "G", "s");
    String number = number();
    return "return string.format('%"
        + specification
        + "', "
        + number
        + "), tostring("
        + number
        + ")";
  }

  private String pattern() {
    String call = text() + ", '" + several(5, "", () -> pick(PATTERN_PARTS)) + "'";
    return switch (random.nextInt(4)) {
      case 0 -> "return string.find(" + call + ", " + position() + pick(")", ")", ", true)");
      case 1 -> "return string.match(" + call + ")";
      case 2 ->
          "return string.gsub(" + call + pick(", '<%0>')", ", '%1%2')", ", '', 2)", ", {a = 1})");
      default ->
          "local r = {} for a, b in string.gmatch(" + call + ") do r[#r + 1] = {a, b} end return r";
    };
  }

  private String document(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 5)) {
      case 0 -> number();
      case 1 -> text();
      case 2 -> pick("true", "false", "{}", "-129", "-32769", "128");
      case 3 -> "{" + several(4, ", ", () -> document(depth - 1)) + "}";
      default -> "{key = " + document(depth - 1) + "}";
    };
  }

  private String codec() {
    if (random.nextBoolean()) {
      return "local s = %s(%s) return s, %s"
          .formatted(
              random.nextBoolean()
                  ? new Object[] {"cjson.encode", document(3), "cjson.decode(s)"}
                  : new Object[] {"cmsgpack.pack", document(3), "cmsgpack.unpack(s)"});
    }
    String layout = "'" + several(4, "", () -> pick(STRUCT_PARTS)) + "'";
    return "local s = struct.pack(%s, %s, %s, %s, 1) return s, struct.unpack(%s, s)"
        .formatted(layout, number(), number(), number(), layout);
  }

  private String tableCalls() {
    String items = several(30, ", ", () -> Integer.toString(random.nextInt(40)));
    Supplier<String> call =
        () ->
            pick(
                "table.insert(t, 9)",
                "table.insert(t, " + random.nextInt(1, 3) + ", 8)",
                "table.remove(t)",
                "table.remove(t, " + position() + ")",
                "table.sort(t)",
                "table.sort(t, function(a, b) return a % 5 < b % 5 end)");
    return "local t = {1, 2, 3, 4, 5, " + items + "} " + several(4, " ", call) + " return t, #t";
  }

  private String libraryCall() {
    String call =
        switch (random.nextInt(5)) {
          case 0 ->
              pick("string.sub(", "string.byte(") + text() + ", " + position() + ", " + position();
          case 1 ->
              "string." + pick("upper", "lower", "reverse", "len", "rep") + "(" + text() + ", 2";
          case 2 ->
              "bit."
                  + pick(
                      "band", "bor", "bxor", "lshift", "rshift", "arshift", "rol", "ror", "bswap",
                      "tohex")
                  + ("(" + number() + ", " + position());
          case 3 ->
              "math."
                  + pick("floor", "ceil", "abs", "sqrt", "fmod", "modf", "frexp", "min", "ldexp")
                  + ("(" + number() + ", " + position());
          default ->
              pick(
                      "tonumber",
                      "type",
                      "unpack",
                      "string.len",
                      "math.floor",
                      "table.concat",
                      "rawequal")
                  + ("(" + pick(OTHERS));
        };
    return "local t = {4, 5, x = 6} return " + call + ")";
  }

  private String several(int most, String separator, Supplier<String> part) {
    return Stream.generate(part)
        .limit(1 + random.nextInt(most))
        .collect(Collectors.joining(separator));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
