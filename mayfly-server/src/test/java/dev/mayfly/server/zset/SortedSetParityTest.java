package dev.mayfly.server.zset;

import dev.mayfly.server.Parity;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class SortedSetParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  private static final String KEY = "{a|a|b|b|c|text}";
  private static final String MEMBER = "{m|n|o|p|qq|1|\"\"}";
  private static final String SCORE = "{1|2|2|-3|0.5|1e3|007|70000|1e15|inf|-inf}";
  private static final String BOUND = "{-inf|+inf|-inf|inf|(1|2|(2|0.5|(inf|(|\"\"|1e400|x|nan}";
  private static final String LEX = "{-|+|-|+|[m|(m|[o|(p|[|(|m|-x|\"\"}";
  private static final String RANK = "{0|0|1|2|-1|-1|-2|-9|9|x|-9223372036854775808}";

  public static final String RANGES =
      spellOut(
          """
        ZADD KEY SCORE MEMBER SCORE MEMBER SCORE MEMBER
        ZADD KEY SCORE MEMBER {SCORE|x|nan|0x10|1e400|" 1"} {MEMBER|}
        ZADD KEY {|NX|XX|GT|lt} {|CH|GT|NX|XX} {|INCR} SCORE MEMBER {||SCORE MEMBER}
        ZINCRBY KEY {SCORE|0|nx} MEMBER
        {ZREM|ZMSCORE} KEY MEMBER {|MEMBER}
        {ZSCORE KEY MEMBER|ZCARD KEY|SET text x|EXPIREAT a 4102444800|EXPIRETIME a|TYPE b}
        {ZRANK|ZREVRANK} KEY MEMBER {||WITHSCORE|withscore|x|WITHSCORE x}
        {ZRANGE|ZREVRANGE|ZRANGESTORE KEY} KEY RANK RANK {|||REV|BYLEX|LIMIT 1 1|LIMIT 1 -1} {|WITHSCORES}
        {ZRANGEBYSCORE|ZREVRANGEBYSCORE} KEY BOUND BOUND {|WITHSCORES|WITHSCORES|REV} {|LIMIT RANK RANK|LIMIT 1}
        {ZRANGE|ZRANGESTORE KEY} KEY BOUND BOUND BYSCORE {|REV|REV|BYLEX} {|LIMIT RANK RANK} {|WITHSCORES}
        {ZCOUNT|ZCOUNT|ZREMRANGEBYSCORE} KEY BOUND BOUND
        ZREMRANGEBYRANK KEY RANK RANK
        {ZPOPMIN|ZPOPMAX} KEY {||0|1|2|-1|x|1 1}
        {ZMPOP|ZMPOP|BZMPOP -1|BZMPOP x} {2|2|2|1|0|3} KEY KEY {MIN|max|up} {||COUNT 2|COUNT 0|COUNT|COUNT 1 COUNT 1}
        ZRANDMEMBER KEY {0|99|x|-9223372036854775808} {|WITHSCORES|x}
        {BZPOPMIN|BZPOPMAX} KEY b {0.001|x|-1|x}
        ZRANDMEMBER none {|-3|4611686018427387904 WITHSCORES}
        ZSCAN KEY {0|0|x} {|MATCH [mq]*|COUNT 1|COUNT 0|NOVALUES|MATCH} {|NOSCORES}
        """);

  public static final String LEX_RANGES =
      spellOut(
          """
        ZADD {a|b} 0 MEMBER 0 MEMBER 0 MEMBER
        {ZRANGEBYLEX|ZREVRANGEBYLEX} {a|b} LEX LEX {|LIMIT RANK RANK|LIMIT 1 2|WITHSCORES}
        {ZRANGE|ZRANGESTORE b} a LEX LEX BYLEX {|REV} {|LIMIT 1 2}
        {ZLEXCOUNT|ZLEXCOUNT|ZREMRANGEBYLEX} {a|b} LEX LEX
        """);

  public static final String ALGEBRA =
      spellOut(
          """
        ZADD {a|b|c} SCORE MEMBER SCORE MEMBER SCORE MEMBER
        {SADD plain MEMBER MEMBER|DEL plain|SET text x|EXPIREAT c 4102444800|EXPIRETIME c}
        {ZUNION|ZINTER|ZDIFF|ZINTERCARD} {3|3|3|3|2|0|4|x} {a|plain} KEY {b|plain} {|WITHSCORES|WITHSCORES|LIMIT 1|LIMIT -1}
        {ZUNION|ZINTER} 2 {a|plain} KEY WEIGHTS {1|2|0.5|inf} {3|1|x|} {|AGGREGATE {sum|MIN|MAX|COUNT}} WITHSCORES
        {ZUNIONSTORE|ZINTERSTORE|ZDIFFSTORE} KEY 2 {a|plain} KEY {|||WEIGHTS 2 1|AGGREGATE MAX|WITHSCORES}
        ZUNION {4 a b c plain WEIGHTS|5 a b c plain a WEIGHTS 3} {1|inf} {2|inf} {1|0.5} 1 {|AGGREGATE {MIN|MAX}} WITHSCORES
        ZDIFF 12 a b none none none none none none none none none plain WITHSCORES
        """);

  public static final String LARGE =
      spellOut(
          """
        ZADD a %s
        ZADD {a|b} {0|17|50.25|99} {m|%s}{1|2|3|4|5|6|7|8|9}
        ZRANGE {a|b} {0|63|64|200} {64|129|-1} {|REV} WITHSCORES
        ZRANGEBYSCORE {a|b} {-inf|(17|50} {50|(99|inf} LIMIT {0|70} {100|-1}
        {ZREMRANGEBYRANK a 30 170|ZREMRANGEBYSCORE b 20 60|ZPOPMAX a 70|ZPOPMIN b 70|COPY a b REPLACE}
        {ZRANK|ZREVRANK|ZREM} {a|b} m{1|2|3|4|5}{0|1|2|3|4|5}{0|1|2|3|4|5}
        {ZUNIONSTORE|ZINTERSTORE|ZDIFFSTORE} b 2 a b
        {ZUNION|ZINTER} {2 a b WEIGHTS|5 a b a b a WEIGHTS 1 2 3} {1|0.25} {1|7} WITHSCORES
        ZRANGESTORE b a 20 -20
        """
              .formatted(manyMembers(), "long".repeat(200)));

  @Test
  void membersRangesAndPops() {
    PARITY.checkRandom(1, 2500, RANGES);
  }

  @Test
  void rangesByMember() {
    PARITY.checkRandom(2, 700, LEX_RANGES);
  }

  @Test
  void unionsIntersectionsAndDifferences() {
    PARITY.checkRandom(3, 1500, ALGEBRA);
  }

  @Test
  void largeSets() {
    PARITY.checkRandom(4, 500, LARGE);
  }

  @Test
  void scoresAreReadAndWrittenAlike() {
    PARITY.checkRandom(
        5,
        1000,
        """
        ZADD z INCR {|-|+}{|0|1|25|123456789|9007199254740993}{|.|.5|.001|.30|.1234567|.000001|.30000000000000004}{|||e5|E-9|e|e300|e-400|x} m{1|2|3|4|5|6|7|8|9}
        DEL z
        """);
  }

  private static String manyMembers() {
    Random random = new Random(4);
    return IntStream.range(0, 400)
        .mapToObj(i -> random.nextInt(100) + " m" + random.nextInt(1000))
        .collect(Collectors.joining(" "));
  }

  private static String spellOut(String templates) {
    return templates
        .replaceAll("\\bKEY\\b", KEY)
        .replaceAll("\\bMEMBER\\b", MEMBER)
        .replaceAll("\\bSCORE\\b", SCORE)
        .replaceAll("\\bBOUND\\b", BOUND)
        .replaceAll("\\bLEX\\b", LEX)
        .replaceAll("\\bRANK\\b", RANK);
  }
}
