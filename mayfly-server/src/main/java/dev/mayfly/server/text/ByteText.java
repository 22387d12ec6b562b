package dev.mayfly.server.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Between real text, as settings hold it, and the strings of replies, with a char for each byte.
 */
public final class ByteText {
  private ByteText() {}

  public static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  public static String decode(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  /** Puts blanks for line ends, which would let a user's text pass for a line of its own. */
  public static String oneLine(String text) {
    return text.replace('\r', ' ').replace('\n', ' ');
  }
}
