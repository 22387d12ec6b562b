package dev.mayfly.server.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.fuzz.SealedServer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** A small value in each encoding, as seeds: those that Mayfly writes, and those it only reads. */
final class Encodings {
  record Value(int version, String typeAndContent) {}

  private static final int TRAILER_BYTES = 10;
  private static final long LATER_MILLIS = SealedServer.NOW_MILLIS + 1000;
  private static final String LATER = hex("%016x".formatted(Long.reverseBytes(LATER_MILLIS)));
  private static final String ZIPLIST = hex("13 130000000d0000000200 000161 0303312e35 ff");
  private static final String ID = "\0".repeat(7) + "\1" + "\0".repeat(8);

  /** Commands, separated by semicolons, that make the key {@code k}. */
  private static final List<String> WRITTEN =
      List.of(
          "SET k -70000",
          "SET k " + "abc".repeat(2000),
          "RPUSH k a 1 " + "x".repeat(1200),
          "SADD k 1 a",
          "SADD k " + String.join(" ", IntStream.range(0, 140).mapToObj(i -> "m" + i).toList()),
          "ZADD k 1.5 a -inf b 0 " + "x".repeat(600),
          "HSET k a 1 b " + "x".repeat(200),
          "HSET k a 1 b 2;HPEXPIRE k 1000 FIELDS 1 a",
          "XADD k 1-1 f v;XADD k 1-2 f w;XADD k 9-0 a 1 b 2;XGROUP CREATE k g 0;"
              + "XREADGROUP GROUP g c COUNT 2 STREAMS k >;XDEL k 1-2;XGROUP CREATE k h $");

  private Encodings() {}

  static List<Value> all(SealedServer server) {
    List<Value> values = new ArrayList<>();
    for (String commands : WRITTEN) {
      List.of(commands.split(";")).forEach(server::run);
      String payload = server.text("DUMP", "k");
      int end = payload.length() - TRAILER_BYTES;
      values.add(new Value(payload.charAt(end), payload.substring(0, end)));
      server.auditAndEmpty();
    }
    String node = "\1\20" + ID + listpack(1, 0, 1, "f", 0, 2, 0, 0, "v", 4) + "\1\1\0";
    String group = "\1\1g\1\0\1\1" + ID + LATER + "\1\0\1" + ID;
    values.addAll(
        List.of(
            shared(Rdb.SORTED_SET_TEXT_SCORES, hex("03 0161 03312e35 0162 fe 0163 ff")),
            shared(
                Rdb.LIST_ZIPLIST,
                hex(
                    "22 220000001b0000000600 000161 03f6 02fe80 03c0e803 04f0000080 05d000000080 ff")),
            shared(Rdb.SET_INTSET, hex("0c 02000000 02000000 0100 ff7f")),
            shared(Rdb.SORTED_SET_ZIPLIST, ZIPLIST),
            shared(Rdb.HASH_ZIPLIST, ZIPLIST),
            shared(Rdb.LIST_OF_ZIPLISTS, "\1" + ZIPLIST),
            shared(Rdb.STREAM_1, node + "\1\1g\1\0\0\0"),
            shared(Rdb.HASH_LISTPACK, listpack("a", 1, "b", -300)),
            shared(Rdb.SORTED_SET_LISTPACK, listpack("a", "1e3", "b", "-inf")),
            shared(Rdb.LIST_OF_LISTPACKS, "\2\1\1a\2" + listpack("b", 1L << 40)),
            shared(Rdb.SET_LISTPACK, listpack("a", 1)),
            redis(Rdb.REDIS_HASH_WITH_DEADLINES, LATER + "\2\1\1a\1v\0\1b\1w"),
            redis(Rdb.REDIS_HASH_LISTPACK_WITH_DEADLINES, LATER + listpack("a", 1, LATER_MILLIS)),
            redis(Rdb.REDIS_STREAM_5, node + "\1\0\0\0\1" + group + "\1\1\1\1p\1\1r\1\0\1\0")));
    return values;
  }

  private static Value shared(int type, String content) {
    return new Value(Rdb.SHARED_VERSION, (char) type + content);
  }

  private static Value redis(int type, String content) {
    return new Value(Rdb.LAST_REDIS_VERSION, (char) type + content);
  }

  /** A string of up to 63 bytes that packs these texts and numbers. */
  private static String listpack(Object... elements) {
    Listpack.Builder packed = new Listpack.Builder();
    for (Object element : elements) {
      if (element instanceof Number number) {
        packed.add(number.longValue());
      } else {
        packed.add(element.toString().getBytes(ISO_8859_1));
      }
    }
    byte[] bytes = packed.build();
    return (char) bytes.length + new String(bytes, ISO_8859_1);
  }

  private static String hex(String digits) {
    return new String(HexFormat.of().parseHex(digits.replace(" ", "")), ISO_8859_1);
  }
}
