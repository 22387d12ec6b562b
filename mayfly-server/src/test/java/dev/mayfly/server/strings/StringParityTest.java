package dev.mayfly.server.strings;

import dev.mayfly.server.Parity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class StringParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String STRINGS =
      """
        SET {a|b|c} {1|x|""|9223372036854775807|-5} {|NX|XX|GET|IFEQ 1|IFEQ x|nx get|NX XX|IFEQ} {|KEEPTTL|EXAT 4102444800|PXAT 1|EX 0|px x|EX 1 PX 1|EX}
        {GET|GETDEL|STRLEN|INCR|DECR|EXPIRETIME|PEXPIRETIME|PERSIST|TYPE|EXISTS|TOUCH|UNLINK} {a|b|c}
        {GETSET|SETNX|APPEND|DELIFEQ|INCRBY|DECRBY} {a|b|c} {1|x|""|-9223372036854775808|010}
        {SETEX|PSETEX} {a|b} {0|-1|x|9223372036854775807} v
        GETEX {a|b|c} {|PERSIST|EXAT 4102444801|PXAT 5|EX 0|EX|PERSIST EX 5|KEEPTTL}
        {MSET|MSETNX} {a|b} 1 {b 2|c 3|c}
        MSETEX {1|2|0|3} a 1 b 2 {|NX|XX} {|EXAT 4102444802|KEEPTTL|EX 0}
        MGET a b c d
        {GETRANGE|SUBSTR} {a|b|c} {0|1|-1|-3|-100|100} {0|2|-1|-2|-100|100|x}
        SETRANGE {a|b|c} {0|3|-1|5000|536870912} {""|yz}
        {EXPIREAT|PEXPIREAT} {a|b|c} {4102444800999|4102444801500|0|-1|9223372036854775807|x} {|NX|XX|GT|LT|XX LT|NX GT|gt lt|foo}
        {EXPIRE|PEXPIRE} {a|b|c} {0|-5|9223372036854775807|-9223372036854775808} {|GT|LT}
        {RENAME|RENAMENX} {a|b|c} {a|b|c}
        COPY {a|b|c} {a|b|c} {|REPLACE|DB 1|DB 1 REPLACE|DB 99|DB x|DB}
        MOVE {a|b|c} {0|1|16|x|5000000000}
        {SELECT 0|SELECT 1|SELECT -1|SELECT 5000000000|SWAPDB 0 1|SWAPDB 1 1|SWAPDB 0 x|DBSIZE|~KEYS *|~KEYS [ab]|DEL a b a}
        """;

  public static final String FLOATS =
      """
        INCRBYFLOAT {a|b} {0.1|-0.3|1e3|1.5e-7|3|-7|1e17|1e-20|.5|5.|+2|0x1A|1e4000|1e5000|inf|nan|" 1"|"1 "|""|1e|12345.678901234567}
        {DEL a|DEL b|DEL a b|SET a x|SET b 10.50}
        """;

  public static final String SUBSEQUENCES =
      """
        {SET|APPEND|APPEND} {a|b} {A|C|G|T}{A|C|G|T}{A|C|G|T|}
        LCS a {b|missing} {|LEN|IDX|IDX WITHMATCHLEN|IDX MINMATCHLEN 2|LEN IDX|MINMATCHLEN|foo}
        """;

  @Test
  void stringsAndTheirDeadlines() {
    PARITY.checkRandom(1, 3000, STRINGS);
  }

  @Test
  void floatsAddAsLongDoublesDo() {
    PARITY.checkRandom(2, 600, FLOATS);
  }

  @Test
  void commonSubsequences() {
    PARITY.checkRandom(3, 400, SUBSEQUENCES);
  }
}
