package dev.mayfly.server.introspect;

import java.util.List;
import java.util.Locale;

/**
 * A word of a command's syntax, or a group of them.
 *
 * @param type one of COMMAND DOCS's types of argument
 */
record Argument(
    String text, String type, List<Argument> parts, boolean optional, boolean multiple) {
  static final String TOKEN = "pure-token";

  static Argument word(String text) {
    boolean isLiteral = text.equals(text.toUpperCase(Locale.ROOT));
    return new Argument(
        text, isLiteral ? TOKEN : text.equals("key") ? "key" : "string", List.of(), false, false);
  }

  /** The parts one after another. */
  static Argument block(List<Argument> parts) {
    return group("block", parts);
  }

  static Argument oneOf(List<Argument> parts) {
    return group("oneof", parts);
  }

  String name() {
    return text.toLowerCase(Locale.ROOT);
  }

  Argument asOptional() {
    return new Argument(text, type, parts, true, multiple);
  }

  Argument asMultiple() {
    return new Argument(text, type, parts, optional, true);
  }

  private static Argument group(String type, List<Argument> parts) {
    return parts.size() == 1
        ? parts.getFirst()
        : new Argument(parts.getFirst().text + "-" + type, type, List.copyOf(parts), false, false);
  }
}
