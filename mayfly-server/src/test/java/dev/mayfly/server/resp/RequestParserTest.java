package dev.mayfly.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestParserTest {
  private final RequestParser parser = new RequestParser();
  private final Args args = new Args();

  @Test
  void givesTheSameRequestsHoweverTheBytesArrive() {
    Random random = new Random(1);
    List<List<String>> sent = new ArrayList<>();
    StringBuilder wire = new StringBuilder();
    for (int i = 0; i < 500; i++) {
      boolean inline = random.nextInt(4) == 0;
      List<String> words =
          random
              .ints(random.nextInt(14), 1, 150)
              .mapToObj(length -> (inline ? "w" : "\r\n$").repeat(length).substring(0, length))
              .toList();
      sent.add(words);
      wire.append(inline ? String.join(" ", words) : "*" + words.size()).append("\r\n");
      words.stream()
          .filter(word -> !inline)
          .forEach(word -> wire.append("$" + word.length() + "\r\n" + word + "\r\n"));
    }
    byte[] bytes = wire.toString().getBytes(ISO_8859_1);
    List<List<String>> parsed = new ArrayList<>();
    for (int start = 0, end = 0; start < bytes.length; ) {
      end = Math.min(bytes.length, end + 1 + random.nextInt(40));
      int next =
          end - start < Math.max(1, parser.neededBytes())
              ? RequestParser.INCOMPLETE
              : parser.parse(bytes, start, end, args);
      if (next != RequestParser.INCOMPLETE) {
        parsed.add(
            IntStream.range(0, args.count())
                .mapToObj(index -> args.get(index).toString())
                .toList());
        start = next;
      }
    }
    assertThat(parsed).isEqualTo(sent);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "*x|;invalid multibulk length", "*3000000000|;invalid multibulk length",
            "*1|foo|;expected '$', got 'f'",
        "*1|$-1|;invalid bulk length", "*1|$04|PING|;invalid bulk length",
            "*1|$1025|;invalid bulk length",
        "*1|$4|PINGxx;invalid CRLF in request", "get \"a|;unbalanced quotes in request"
      })
  void namesWhatIsWrong(String wire, String problem) {
    parser.setLimits(1024, true);
    assertThatThrownBy(() -> parse(wire.replace("|", "\r\n")))
        .hasMessage("Protocol error: " + problem);
  }

  @Test
  void aWrongMarkIsRefusedWithoutWaitingForItsLine() {
    assertThatThrownBy(() -> parse("*1\r\n\r1")).hasMessageEndingWith("expected '$', got '\r'");
  }

  @Test
  void refusesAnEndlessLine() {
    assertThatThrownBy(() -> parse("a".repeat(70_000) + "\n"))
        .hasMessageEndingWith("too big inline request");
    assertThatThrownBy(() -> parse("a".repeat(70_000)))
        .hasMessageEndingWith("too big inline request");
    assertThatThrownBy(() -> parse("*" + "1".repeat(70_000)))
        .hasMessageEndingWith("too big mbulk count string");
  }

  @Test
  void takesOnlySmallRequestsBeforeThePassword() {
    parser.setLimits(1 << 20, false);
    assertThatThrownBy(() -> parse("*11\r\n"))
        .hasMessageEndingWith("unauthenticated multibulk length");
    assertThatThrownBy(() -> parse("*1\r\n$16385\r\n"))
        .hasMessageEndingWith("unauthenticated bulk length");
  }

  private void parse(String wire) {
    parser.parse(wire.getBytes(ISO_8859_1), 0, wire.length(), args);
  }
}
