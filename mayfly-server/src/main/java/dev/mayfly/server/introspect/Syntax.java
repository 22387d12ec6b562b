package dev.mayfly.server.introspect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads the syntax line of a command: {@code [optional]}, {@code <grouped>}, {@code this | that},
 * and {@code ...} after what may repeat.
 */
final class Syntax {
  private static final Pattern SYMBOL =
      Pattern.compile("\\.\\.\\.|[\\[\\]<>()|]|[^\\[\\]<>()|\\s.]+");

  private final Deque<String> symbols = new ArrayDeque<>();

  private Syntax(String line) {
    SYMBOL.matcher(line).results().map(MatchResult::group).forEach(symbols::add);
  }

  static List<Argument> parse(String line) {
    Syntax syntax = new Syntax(line);
    List<Argument> arguments = syntax.alternatives();
    if (!syntax.symbols.isEmpty()) {
      throw new IllegalArgumentException("Unbalanced brackets in " + line);
    }
    return arguments;
  }

  private List<Argument> alternatives() {
    List<Argument> first = sequence();
    if (!"|".equals(symbols.peek())) {
      return first;
    }
    List<Argument> choices = new ArrayList<>(List.of(Argument.block(first)));
    while ("|".equals(symbols.peek())) {
      symbols.pop();
      choices.add(Argument.block(sequence()));
    }
    return List.of(Argument.oneOf(choices));
  }

  private List<Argument> sequence() {
    List<Argument> items = new ArrayList<>();
    while (!symbols.isEmpty() && !"|]>)".contains(symbols.getFirst())) {
      String symbol = symbols.pop();
      switch (symbol) {
        case "[" -> addOptional(items, Argument.block(enclosed()));
        case "<", "(" -> items.add(Argument.block(enclosed()));
        case "..." -> items = new ArrayList<>(List.of(Argument.block(items).asMultiple()));
        default -> items.add(Argument.word(symbol));
      }
    }
    return items;
  }

  private List<Argument> enclosed() {
    List<Argument> inside = alternatives();
    symbols.pop();
    return inside;
  }

  /** {@code key [key ...]} is one argument that repeats, not two. */
  private static void addOptional(List<Argument> items, Argument added) {
    int start = items.size() - Math.max(1, added.parts().size());
    if (start >= 0
        && Argument.block(items.subList(start, items.size())).asMultiple().equals(added)) {
      items.subList(start, items.size()).clear();
      items.add(added);
    } else {
      items.add(added.asOptional());
    }
  }
}
