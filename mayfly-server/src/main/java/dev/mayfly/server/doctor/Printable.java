package dev.mayfly.server.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.text.Words;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Turns a server's bytes into text that cannot steer a terminal. Whatever is not visible UTF-8
 * becomes {@code \xNN}, and different bytes never give the same text.
 */
final class Printable {
  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\x");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");
  private static final Pattern BARE_WORD = Pattern.compile("[\\w:./-]+");

  private Printable() {}

  static String of(String text) {
    return of(text.getBytes(UTF_8));
  }

  static String of(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer undecoded = ByteBuffer.wrap(bytes);
    CharBuffer valid = CharBuffer.allocate(bytes.length);
    StringBuilder text = new StringBuilder();
    while (undecoded.hasRemaining()) {
      CoderResult result = decoder.decode(undecoded, valid.clear(), true);
      text.append(escape(valid.flip().toString()));
      if (result.isError()) {
        byte[] invalid = new byte[result.length()];
        undecoded.get(invalid);
        text.append(ESCAPES.formatHex(invalid));
      }
    }
    return text.toString();
  }

  /** One word of a config file or of valkey-cli that stands for exactly these bytes. */
  static String word(byte[] bytes) {
    String text = of(bytes);
    return BARE_WORD.matcher(text).matches() ? text : Words.quote(bytes);
  }

  private static String escape(String valid) {
    return INVISIBLE
        .matcher(valid.replace("\\", "\\\\"))
        .replaceAll(
            found -> ESCAPES.formatHex(found.group().getBytes(UTF_8)).replace("\\", "\\\\"));
  }
}
