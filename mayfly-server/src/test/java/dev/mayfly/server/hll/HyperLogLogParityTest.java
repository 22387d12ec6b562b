package dev.mayfly.server.hll;

import dev.mayfly.server.Parity;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class HyperLogLogParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String SKETCHES =
      """
        PFADD {a|b|c|text|sorted} {|x|""|longer-than-a-word} {|1|2|3|4|5|6|7|8|9}{|1|2|3|4|5|6|7|8|9}
        PFCOUNT {a|b|c|text|sorted} {||b|none}
        PFMERGE {a|c|text} {|a|b|b none|sorted}
        PFDEBUG {ENCODING|DECODE|DECODE|x} {a|b|c|none|text}
        {SET text HYLL|ZADD sorted 1 m|DEL a|DEL c|STRLEN a|PFDEBUG TODENSE c|EXPIREAT a 4102444800|EXPIRETIME a}
        """;

  @Test
  void commandsAndErrors() {
    PARITY.checkRandom(1, 1000, SKETCHES);
  }

  @Test
  void sketchesHaveTheSameBytesFromSparseToDense() {
    List<String> lines = new ArrayList<>(List.of("PFSELFTEST"));
    for (int batch = 0; batch < 60; batch++) {
      String elements =
          IntStream.range(batch * batch * 10, (batch + 1) * (batch + 1) * 10)
              .mapToObj(i -> " e" + i)
              .collect(Collectors.joining());
      lines.addAll(List.of("PFADD all" + elements, "GET all", "PFCOUNT all", "GET all"));
      lines.addAll(
          List.of("DEL part", "PFADD part" + elements, "PFMERGE merged part", "GET merged"));
      lines.add("PFCOUNT part all");
    }
    lines.addAll(List.of("PFDEBUG GETREG part", "GET part"));
    PARITY.check(lines);
  }

  @Test
  void damageIsNoticed() {
    PARITY.check(
        """
        PFADD h a b c
        APPEND h hello
        PFCOUNT h
        PFMERGE other h
        EXISTS other
        SETRANGE h 4 x
        PFADD h d
        SETRANGE h 4 "\\x00"
        PFCOUNT h
        """);
  }
}
