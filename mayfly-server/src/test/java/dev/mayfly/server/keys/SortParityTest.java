package dev.mayfly.server.keys;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.Parity;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class SortParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String SORTS =
      """
        {RPUSH l|SADD s|ZADD z {1|2|3}} {1|2|3|10|-4|2.5}
        {SET w_{1|2|3|10}|HSET h_{1|2|-4} f} {5|7|-1|0.5}
        {DEL l|DEL s z|RPUSH l x|LRANGE out 0 -1|LRANGE out 0 -1}
        {SORT|SORT_RO} {l|s|z|w_1|none} {|ALPHA|BY w_*|BY h_*->f} {|DESC} {|LIMIT {0|1|-1|99} {0|2|-1}} {|GET #|GET w_* GET h_*->f GET x} {|STORE out|LIMIT 1|x}
        SORT {l|z} BY nosort {|DESC} {|LIMIT 1 2} {|STORE out}
        SORT s BY nosort STORE out
        """;

  @Test
  void everyTypeAndOption() {
    PARITY.checkRandom(1, 1200, SORTS);
  }

  @Test
  void aFewOfManyElements() {
    PARITY.checkRandom(
        2,
        150,
        """
        RPUSH many {NUMBERS|7 7 -3}
        SET w_{1|22|333}_x {5|-1}
        SORT many {|ALPHA|BY w_*_x} {|DESC} LIMIT {0|3} {0|1|10} {|GET w_*_x GET #}
        """
            .replace(
                "NUMBERS",
                IntStream.range(0, 100)
                    .mapToObj(i -> Integer.toString(i * 37 % 350))
                    .collect(joining(" "))));
  }
}
