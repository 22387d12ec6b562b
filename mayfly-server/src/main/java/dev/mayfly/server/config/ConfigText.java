package dev.mayfly.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The lines of a config file, a char to a byte, so that comments in any encoding are written back
 * as they were.
 */
public record ConfigText(String byteOrderMark, List<String> lines, String lineEnd) {
  static final ConfigText EMPTY = new ConfigText("", List.of(), "\n");

  private static final String UTF_8_MARK = "\357\273\277";
  private static final int MAX_BYTES = 16 << 20;

  public static ConfigText read(Path file) throws IOException {
    try (InputStream input = Files.newInputStream(file)) {
      return read(input);
    }
  }

  static ConfigText read(InputStream input) throws IOException {
    String text = new String(input.readNBytes(MAX_BYTES + 1), ISO_8859_1);
    if (text.length() > MAX_BYTES) {
      throw new IOException("it is larger than 16 MB");
    }
    if (text.indexOf(0) >= 0) {
      throw new IOException("it has NUL bytes, as UTF-16 does; save it as UTF-8");
    }
    String mark = text.startsWith(UTF_8_MARK) ? UTF_8_MARK : "";
    List<String> lines = text.substring(mark.length()).lines().toList();
    return new ConfigText(mark, lines, text.contains("\r\n") ? "\r\n" : "\n");
  }

  /** Why a file could not be read or written, without its path. */
  public static String reason(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "No such file or directory";
      case AccessDeniedException _ -> "Permission denied";
      default -> String.valueOf(failure.getMessage());
    };
  }

  static Optional<Directive> directive(String line) {
    return Directive.parse(line.getBytes(ISO_8859_1));
  }

  byte[] bytesWith(List<String> newLines) {
    return (byteOrderMark + String.join(lineEnd, newLines) + lineEnd).getBytes(ISO_8859_1);
  }
}
