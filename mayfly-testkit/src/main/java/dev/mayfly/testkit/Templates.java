package dev.mayfly.testkit;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lines of text with choices in them, from which random commands are drawn. {@code {a|b|c}} stands
 * for one of a, b and c, {@code {1..9}} for a number in that range, and {@code {x*300}} for x 300
 * times over. Braces nest, and the innermost go first.
 */
public final class Templates {
  private static final Pattern RANGE = Pattern.compile("(\\d+)\\.\\.(\\d+)");
  private static final Pattern REPEAT = Pattern.compile("(\\w+)\\*(\\d+)");

  private final List<String> lines;

  public Templates(String text) {
    lines = text.lines().filter(line -> !line.isBlank()).toList();
  }

  /** One of the lines, with all its choices made. */
  public String draw(Random random) {
    StringBuilder line = new StringBuilder(lines.get(random.nextInt(lines.size())));
    for (int close = line.indexOf("}"); close >= 0; ) {
      int open = line.lastIndexOf("{", close);
      String chosen = choose(line.substring(open + 1, close), random);
      close = line.replace(open, close + 1, chosen).indexOf("}", open + chosen.length());
    }
    return line.toString();
  }

  private static String choose(String choice, Random random) {
    Matcher range = RANGE.matcher(choice);
    if (range.matches()) {
      return Long.toString(
          random.nextLong(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)) + 1));
    }
    Matcher repeat = REPEAT.matcher(choice);
    if (repeat.matches()) {
      return repeat.group(1).repeat(Integer.parseInt(repeat.group(2)));
    }
    String[] options = choice.split("\\|", -1);
    return options[random.nextInt(options.length)];
  }
}
