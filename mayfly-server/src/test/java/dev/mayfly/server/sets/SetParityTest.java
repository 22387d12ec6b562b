package dev.mayfly.server.sets;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.Parity;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class SetParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String MEMBERS =
      """
        {SADD|SADD|SREM|SMISMEMBER} {a|b|s} {1|-2|300|70000|5000000000|x|01|""} {|2|1 3}
        SISMEMBER {a|b|s} {1|x|01}
        {SMEMBERS|SCARD|TYPE} {a|b|s}
        SMOVE {a|b|s|none} {a|b|s} {1|2|x}
        SSCAN {a|b|s} {0|0|9|x} {|MATCH ?|COUNT 1|NOVALUES|NOSCORES|COUNT 0|other}
        {SPOP|SRANDMEMBER} {a|s|none} {0|x|1 2|-9223372036854775808}
        {~SPOP a 99|~SRANDMEMBER b 99|SPOP none|SRANDMEMBER none|SPOP none 2|SRANDMEMBER none -2}
        {SADD one 1|SPOP one|SRANDMEMBER one|SRANDMEMBER one -3|SET s 1|DEL b}
        """;

  public static final String ALGEBRA =
      """
        SADD {a|b|c} {1 2 3|2 x|y 3 4|WORDS|NUMBERS}
        ~{SUNION|SINTER|SDIFF} {a|b|c|none} {|a|b|c|none|s} {|||a|b|c|a b c none a b c}
        {SUNIONSTORE|SINTERSTORE|SDIFFSTORE} {a|b|d|t} {a|b|c|none} {|a|b|c|none|s} {||c}
        SINTERCARD {1 a|2 a b|3 a b c|2 a s|0 a|x a|3 a} {||LIMIT 0|LIMIT 2|LIMIT -1|LIMIT|other 1}
        {~SMEMBERS d|~SMEMBERS a|DEL a|DEL b c|SET s 1|SET t 1|EXPIREAT d 4102444800|EXPIRETIME d}
        """
          .replace("WORDS", names("w", 140))
          .replace("NUMBERS", names("", 130));

  @Test
  void smallSetsKeepTheirOrder() {
    PARITY.checkRandom(1, 1500, MEMBERS);
  }

  @Test
  void algebraOnEveryForm() {
    PARITY.checkRandom(2, 700, ALGEBRA);
  }

  private static String names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(joining(" "));
  }
}
