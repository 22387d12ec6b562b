package dev.mayfly.server.hashes;

import dev.mayfly.server.Parity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class HashParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String FIELDS =
      """
        {HSET|HMSET|HSETNX} {h|g|s} {a|b|c|""} {1|x|""|9223372036854775807|-5|1.5|inf} {|||b 2|c}
        {HGET|HEXISTS|HSTRLEN|HDEL|HMGET} {h|g|s} {a|b|c|""} {|||a b}
        {HGETALL|HKEYS|HVALS|HLEN|TYPE|EXISTS} {h|g|s}
        {HINCRBY|HINCRBYFLOAT} {h|g|s} {a|b|c} {1|-7|0.25|x|inf|nan|9223372036854775807}
        HGETDEL {h|g|s} {FIELDS|fields|other} {1 a|2 a b|3 c a c|0 a|2 a|x a|-1 a}
        HSCAN {h|g|s} {0|0|7|x|-1} {|MATCH [ab]|COUNT 1|NOVALUES|NOSCORES|COUNT 0|COUNT x|MATCH|TYPE hash}
        {~HRANDFIELD h 9|~HRANDFIELD g 9 WITHVALUES|HRANDFIELD none|HRANDFIELD none -3 WITHVALUES}
        HRANDFIELD {h|s} {0|x|1 other|0 WITHVALUES x|-9223372036854775808|4611686018427387904 WITHVALUES}
        {SET s 1|DEL h|COPY h g REPLACE|HSET one a 1|HRANDFIELD one|HRANDFIELD one -3 WITHVALUES}
        """;

  public static final String DEADLINES =
      """
        HSET {h|g} {a|b|c} {1|2} {|d 4|LONG 5}
        HSETEX {h|g|s} {|||NX|XX} {|||FNX|FXX} {|KEEPTTL|EXAT 4102444800|PXAT 4102444800500|PXAT 1|EX 0} FIELDS {1 a 1|2 b 2 c 3|2 a 4 d 5}
        HSETEX {h|s} {NX XX|FNX FXX|FXX FXX|EX x|EX -1|EX|PX 1 KEEPTTL|EX 1 PX 1|PERSIST|GET|} {FIELDS 1 a 1|FIELDS 2 a 1|FIELDS 1 a 1 b|FIELDS x a 1|other 1 a 1}
        HGETEX {h|g|s} {|PERSIST|EXAT 4102444801|PXAT 4102444800499|PXAT 1|EX 0|EX x|EX|EX -1|KEEPTTL|EX 1 PERSIST} FIELDS {1 a|2 b c|3 a a z|2 a}
        {HEXPIREAT|HPEXPIREAT} {h|g|s} {4102444800999|4102444801500|4102444801500|1|-1|x} {||NX|XX|GT|LT|XX LT|NX GT|gt lt|other} FIELDS {1 a|2 b c|3 d a z|2 a}
        {HEXPIRE|HPEXPIRE} {h|g} {0|-1|9223372036854775807} {|NX|GT|LT} {FIELDS 1 a|FIELDS 0 a|1 a b}
        {HEXPIRETIME|HPEXPIRETIME|HPERSIST} {h|g|s} FIELDS {4 a b c d|4 a b c d|1 a|2 a|0 a|x a}
        {HTTL|HPTTL} {h|none|s} FIELDS {1 z|2 z}
        {HINCRBY|HINCRBYFLOAT|HSETNX} {h|g} {a|b} 1
        {~HGETALL h|~HGETALL g|HLEN h|HDEL h a b|SET s 1|COPY h g REPLACE|RENAME g h}
        """
          .replace("LONG", "n".repeat(200));

  @Test
  void fieldsKeepTheirOrderAndValues() {
    PARITY.checkRandom(1, 1200, FIELDS);
  }

  @Test
  void deadlinesOfFields() {
    PARITY.checkRandom(2, 2200, DEADLINES);
  }
}
