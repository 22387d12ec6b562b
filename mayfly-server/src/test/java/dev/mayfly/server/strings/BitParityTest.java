package dev.mayfly.server.strings;

import dev.mayfly.server.Parity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class BitParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String BITS =
      """
        SETBIT {a|b|c} {0|7|13|64|200|32703|32704|70000|-1|4294967296} {0|1|1|2}
        GETBIT {a|b|c} {0|7|13|64|32704|999999|x}
        {SET a "\\xff\\xff\\xff"|SET b "\\x00\\xf0\\x0f"|SET c ""|DEL a|DEL b c|STRLEN a}
        BITCOUNT {a|b|c} {|0|-2|x|{0|1|9|-1|-20|4090} {0|2|22|-1|-30|32710} {|BIT|byte|foo}}
        BITPOS {a|b|c} {0|1|0|1|2} {|0|2|-1|{0|1|9|-1|-20|4090} {0|2|22|-1|-30|32710} {|BIT|byte|foo}}
        BITOP {AND|OR|XOR|not|foo} {a|b|c} {a|b|c} {|a|b c}
        """;

  public static final String FIELDS =
      """
        BITFIELD {a|b} {|OVERFLOW SAT|OVERFLOW FAIL|overflow wrap|OVERFLOW x} {SET|INCRBY} <field> <number> {|GET <field>|GET}
        BITFIELD {a|b} OVERFLOW {SAT|FAIL|WRAP} {SET|INCRBY} {i64|u63|i5|u3} {0|3} <number>
        {BITFIELD|BITFIELD_RO} {a|b} {|GET <field>|SET u8 0 1}
        {DEL b|GETRANGE a 0 30}
        """
          .replace(
              "<field>", "{i1|u1|i5|u8|i8|u31|i63|u63|i64|u64|i0|I8|x} {0|3|#1|#3|61|32700|-1|#}")
          .replace(
              "<number>",
              "{0|1|-1|100|-129|255|9223372036854775807|-4611686018427387904|4611686018427387904}");

  @Test
  void bitsOfShortAndLongStrings() {
    PARITY.checkRandom(1, 2000, BITS);
  }

  @Test
  void fieldsOfEveryWidthAndOverflow() {
    PARITY.checkRandom(2, 2000, FIELDS);
  }
}
