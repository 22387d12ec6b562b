package dev.mayfly.server.list;

import dev.mayfly.server.Parity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class ListParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String LISTS =
      """
        {LPUSH|RPUSH|LPUSHX|RPUSHX} {a|b} ELEMENT {|ELEMENT ELEMENT ELEMENT}
        {LPUSH|RPUSH} {a|b} ELEMENT ELEMENT ELEMENT ELEMENT
        {LPOP|RPOP} {a|b} {||0|1|3}
        {LLEN a|LINDEX {a|b} WHERE|LRANGE {a|b} WHERE WHERE}
        LSET {a|b} {0|1|5|-1|-4|99|-99} ELEMENT
        LINSERT {a|b} {BEFORE|after} ELEMENT ELEMENT
        LREM {a|b} {0|1|-1|2|-2} ELEMENT
        LTRIM {a|b} {0|0|1|-100|WHERE} {-1|-2|100|WHERE}
        LPOS {a|b} ELEMENT {|RANK 2|RANK -1|rank -2} {|COUNT 0|COUNT 2} {|MAXLEN 0|MAXLEN 3}
        {LMOVE {a|b} {a|b} {LEFT|RIGHT} {left|right}|RPOPLPUSH {a|b} {a|b}}
        {LMPOP|BLMPOP 0.001} 3 c a b {LEFT|RIGHT} {|COUNT 2}
        {BLPOP|BRPOP} c a b 0.001
        {BLMOVE {a|b} {a|b} {LEFT|RIGHT} {LEFT|RIGHT}|BRPOPLPUSH {a|b} {a|b}} 0.001
        {PEXPIRETIME {a|b}|EXPIREAT a 4102444800|COPY a b REPLACE|TYPE b}
        """
          .replace("ELEMENT", "{x|y|1|\"\"|" + "m".repeat(200) + "|{z|" + "l".repeat(1500) + "}}")
          .replace("WHERE", "{0|1|5|-1|-4|99|-99|9223372036854775807|-9223372036854775808}");

  public static final String ERRORS =
      """
        {RPUSH list a b c|SET text x|LPUSH text a|RPUSHX text a|LLEN text}
        {LPOP|RPOP} KEY {|-1|x|1 1|0}
        {LINDEX KEY {x|0}|LRANGE KEY {x|0} {x|1}|LTRIM KEY {x|0} {x|-1}|LSET KEY {x|0|99} v}
        {LINSERT KEY {BEFORE|beside} a v|LREM KEY {x|1|-9223372036854775808} a}
        LPOS KEY a {RANK 0|RANK x|RANK -9223372036854775808|COUNT -1|COUNT x|MAXLEN -1|RANK|FOO 1|COUNT 1}
        LMOVE KEY KEY {LEFT|up} {RIGHT|down}
        {LMPOP|BLMPOP {0.001|x}} {0|1|2|x|9223372036854775807} KEY {LEFT|up|KEY RIGHT} {|COUNT|COUNT 0|COUNT 1 COUNT 1|x}
        {BLPOP KEY KEY|BRPOPLPUSH KEY KEY|BLMOVE KEY KEY LEFT {LEFT|up}} {0.001|-1|x|nan|inf|1e17|0x7FFFFFFFFFFFFF}
        CLIENT UNBLOCK {x|999999} {|ERROR|timeout|never}
        """
          .replace("KEY", "{list|text|none}");

  @Test
  void aScriptGetsASinglePosition() {
    PARITY.check("RPUSH l a b\nEVAL \"return redis.call('LPOS', 'l', 'b')\" 0");
  }

  @Test
  void commandsOnPackedAndLargeLists() {
    PARITY.checkRandom(1, 1000, LISTS);
  }

  @Test
  void errors() {
    PARITY.checkRandom(2, 700, ERRORS);
  }

  @Test
  void nothingBlocksInsideATransaction() {
    PARITY.check(
        """
        MULTI
        BLPOP a b 0
        BLMPOP 0 1 a LEFT
        BLMOVE a b LEFT LEFT 0
        BRPOPLPUSH a b 0
        XREAD BLOCK 0 STREAMS a $
        EXEC
        """);
  }
}
