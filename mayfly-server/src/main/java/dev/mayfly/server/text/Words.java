package dev.mayfly.server.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The words of an inline command or a config line. Blanks separate them. Double quotes take the
 * escapes {@code \n \r \t \b \a \xHH}; single quotes take only {@code \'}.
 */
public final class Words {
  private static final String ESCAPED = "\n\r\t\b\007";
  private static final String ESCAPES = "nrtba";
  private static final int UNBALANCED = -1;

  private Words() {}

  /** The words in {@code line[from, to)}, or null if a quote is left open. */
  public static @Nullable List<byte[]> split(byte[] line, int from, int to) {
    List<byte[]> words = new ArrayList<>();
    ByteArrayOutputStream word = new ByteArrayOutputStream();
    int at = from;
    while (at < to) {
      if (endsWord(line[at]) || line[at] == '\f' || line[at] == '\013') {
        at++;
        continue;
      }
      word.reset();
      while (at < to && !endsWord(line[at])) {
        if (line[at] == '"' || line[at] == '\'') {
          at = readQuoted(line, at, to, word);
          if (at == UNBALANCED) {
            return null;
          }
        } else {
          word.write(line[at++]);
        }
      }
      words.add(word.toByteArray());
    }
    return words;
  }

  /** One word in double quotes, in printable ASCII, that {@link #split} reads back unchanged. */
  public static String quote(byte[] bytes, int from, int length) {
    StringBuilder quoted = new StringBuilder(length + 2).append('"');
    for (int at = from; at < from + length; at++) {
      byte next = bytes[at];
      int escape = ESCAPED.indexOf(next);
      if (escape >= 0) {
        quoted.append('\\').append(ESCAPES.charAt(escape));
      } else if (next == '"' || next == '\\') {
        quoted.append('\\').append((char) next);
      } else if (next >= ' ' && next <= '~') {
        quoted.append((char) next);
      } else {
        quoted.append("\\x").append(HexFormat.of().toHexDigits(next));
      }
    }
    return quoted.append('"').toString();
  }

  public static String quote(byte[] bytes) {
    return quote(bytes, 0, bytes.length);
  }

  /** The word itself where it can stand bare, else the word in quotes. */
  public static String quoteIfNeeded(String word) {
    boolean bare =
        !word.isEmpty()
            && word.chars()
                .allMatch(c -> c > ' ' && c <= '~' && c != '"' && c != '\'' && c != '\\');
    return bare ? word : quote(word.getBytes(UTF_8));
  }

  /** Copies the quoted text that opens at {@code open}, and returns the offset after its close. */
  private static int readQuoted(byte[] line, int open, int to, ByteArrayOutputStream word) {
    byte quote = line[open];
    int at = open + 1;
    while (at < to && line[at] != quote) {
      boolean escapes = line[at] == '\\' && at + 1 < to && (quote == '"' || line[at + 1] == quote);
      if (!escapes) {
        word.write(line[at++]);
      } else if (isHexEscape(line, at, to)) {
        word.write(
            HexFormat.fromHexDigit(line[at + 2]) << 4 | HexFormat.fromHexDigit(line[at + 3]));
        at += 4;
      } else {
        int escape = ESCAPES.indexOf(line[at + 1]);
        word.write(escape >= 0 ? ESCAPED.charAt(escape) : line[at + 1]);
        at += 2;
      }
    }
    return at < to ? at + 1 : UNBALANCED;
  }

  private static boolean isHexEscape(byte[] line, int at, int to) {
    return at + 3 < to
        && line[at + 1] == 'x'
        && HexFormat.isHexDigit(line[at + 2])
        && HexFormat.isHexDigit(line[at + 3]);
  }

  private static boolean endsWord(byte next) {
    return next == ' ' || next == '\t' || next == '\r' || next == '\n';
  }
}
