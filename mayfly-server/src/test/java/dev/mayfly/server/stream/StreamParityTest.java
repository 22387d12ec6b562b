package dev.mayfly.server.stream;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.Parity;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class StreamParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  /** Commands whose replies do not depend on the time. */
  public static final String WORKLOAD =
      """
      XADD s {|||NOMKSTREAM|MAXLEN 6|MINID NUMBER} {NUMBER-*|ID} f {v|BIG} {|g w}
      XADD s NUMBER-* f v
      XADD s NUMBER-* f v
      {XLEN s|XDEL s ID ID|XDEL s ID ID ID ID|{XLEN s|XTRIM s {MAXLEN = {0|4}|MINID ID}|DEL s}}
      {XRANGE s {-|ID|(ID} {+|ID|(ID}|XREVRANGE s {+|ID|(ID} {-|ID|(ID}} {|COUNT 2}
      XREAD {|COUNT 1} STREAMS {s|s none} {0|ID|$|+} {|0}
      XGROUP CREATE s GROUPNAME {0|$|ID} {|MKSTREAM} {||ENTRIESREAD 1}
      {XGROUP SETID s GROUPNAME {0|$|ID} {|ENTRIESREAD 2}|XGROUP {CREATECONSUMER|DELCONSUMER} s GROUPNAME WHO|{XLEN s|XGROUP DESTROY s GROUPNAME}}
      XREADGROUP GROUP GROUPNAME WHO {|COUNT 1|COUNT 2} {|||NOACK} STREAMS s {>|>|>|0|ID}
      XREADGROUP GROUP GROUPNAME WHO COUNT 1 STREAMS s >
      XACK s GROUPNAME ID ID ID
      XCLAIM s GROUPNAME WHO {0|0|999999} ID ID ID {|FORCE} {|JUSTID} {|RETRYCOUNT 7} {||||LASTID ID}
      XAUTOCLAIM s GROUPNAME WHO {0|0|999999} {-|ID|(ID} {|COUNT 1|COUNT 2} {|JUSTID}
      {XPENDING s GROUPNAME|XPENDING s GROUPNAME IDLE 999999 - + 5 {|WHO}}
      XINFO GROUPS s
      XINFO GROUPS s
      {XLEN s|XSETID s ID {|ENTRIESADDED 30} {|MAXDELETEDID ID}|COPY s t REPLACE|XINFO GROUPS t}
      """
          .replaceAll("\\bID\\b", "NUMBER{||-1|-2}")
          .replace(
              "NUMBER",
              IntStream.range(1, 8).mapToObj(Integer::toString).collect(joining("|", "{", "}")))
          .replace("GROUPNAME", "{g|g|h}")
          .replace("WHO", "{ann|bob}")
          .replace("BIG", "{v|w|" + "b".repeat(1400) + "}");

  public static final String ERRORS =
      """
        {SET text x|XGROUP CREATE s g 0 MKSTREAM|XADD s 5-* f v|DEL s none}
        XADD THING {|MAXLEN -1|MAXLEN x|MAXLEN 1 MINID 1|LIMIT 1|LIMIT 0|MAXLEN 1 LIMIT 1|MINID ~ 0 LIMIT -1|MAXLEN ~} ODD {f v|f v g|f}
        XTRIM THING {MAXLEN|MINID|LIMIT|FOO} {|~|=} {1|x|0} {|LIMIT 1|x}
        {XRANGE|XREVRANGE} THING {|(}ODD {|(}ODD {|COUNT 0|COUNT x|COUNT|COUNT -1}
        {XDEL THING|XACK THING {g|h}} 5 ODD
        XSETID THING ODD {|ENTRIESADDED {-1|0|x|9}|MAXDELETEDID ODD|FOO}
        {XREAD|XREADGROUP {GROUP {g|h} c|COUNT 1 COUNT 1}} {|BLOCK {1|-1|1.5|9223372036854775807}|COUNT x|NOACK|GROUP g c} STREAMS THING {ODD|>|$|s 0}
        XGROUP {CREATE|SETID} THING {g|h} {ODD|$} {|MKSTREAM|ENTRIESREAD {-2|-1|x}|FOO|MKSTREAM ENTRIESREAD 1 MKSTREAM}
        {XGROUP {DESTROY THING h|{CREATECONSUMER|DELCONSUMER} THING {g|h} c|FOO}|XINFO {GROUPS THING|CONSUMERS THING nobody|STREAM THING {x|FULL COUNT|FULL COUNT x}}}
        XPENDING THING {g|h} {|-|IDLE x - + 1|IDLE 1 - +|ODD ODD {0|x}|- + 1 nobody|- + -1}
        XCLAIM THING {g|h} c {0|x} ODD {|IDLE x|TIME x|RETRYCOUNT x|LASTID x|IDLE}
        XAUTOCLAIM THING {g|h} c {0|x} {|(}ODD {|COUNT 0|COUNT x|COUNT 8070450532247928833|FOO}
        """
          .replace("THING", "{s|s|text|none}")
          .replace(
              "ODD",
              "{0|0-0|0-*|7-*|-|+|x|1-|-1|1-2-3|+6|007|MAX|MAX-MAX|MAX-*|6-MAX|18446744073709551616}")
          .replace("MAX|", "18446744073709551615|")
          .replace("MAX-", "18446744073709551615-");

  @Test
  void aLagOfMinusOneIsNotAnUnknownOne() {
    PARITY.check(
        "XADD s 1 f v\nXGROUP CREATE s g 0\nXGROUP SETID s g 0 ENTRIESREAD 2\nXINFO GROUPS s");
  }

  @Test
  void entriesAndGroups() {
    for (int seed = 0; seed < 5; seed++) {
      PARITY.checkRandom(seed, 200, WORKLOAD);
    }
  }

  @Test
  void approximateTrimming() {
    List<String> lines = new ArrayList<>();
    for (int i = 1; i <= 650; i++) {
      lines.add("XADD s " + (i % 50 == 0 ? "MAXLEN ~ 400 LIMIT 150 " : "") + i + " f v");
    }
    lines.addAll(
        List.of(
            "XTRIM s MINID ~ 347",
            "XTRIM s MAXLEN ~ 0 LIMIT 3",
            "XTRIM s MAXLEN ~ 7 LIMIT 0",
            "XRANGE s - +"));
    PARITY.check(lines);
  }

  @Test
  void errors() {
    PARITY.checkRandom(1, 1200, ERRORS);
  }
}
