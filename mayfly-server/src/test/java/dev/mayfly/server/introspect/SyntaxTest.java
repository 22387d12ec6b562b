package dev.mayfly.server.introspect;

import static dev.mayfly.server.introspect.Argument.block;
import static dev.mayfly.server.introspect.Argument.oneOf;
import static dev.mayfly.server.introspect.Argument.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class SyntaxTest {
  @Test
  void readsOptionsAndChoices() {
    assertThat(Syntax.parse("key [EX seconds | PERSIST] <LEFT|RIGHT>"))
        .containsExactly(
            word("key"),
            oneOf(List.of(block(List.of(word("EX"), word("seconds"))), word("PERSIST")))
                .asOptional(),
            oneOf(List.of(word("LEFT"), word("RIGHT"))));
    assertThat(word("EX").type()).isEqualTo("pure-token");
  }

  @Test
  void aRepeatIsOneArgument() {
    assertThat(Syntax.parse("key field value [field value ...]"))
        .containsExactly(word("key"), block(List.of(word("field"), word("value"))).asMultiple());
    assertThat(Syntax.parse("key [member ...]"))
        .containsExactly(word("key"), word("member").asMultiple().asOptional());
  }

  @Test
  void aStrayBracketIsRefused() {
    assertThatThrownBy(() -> Syntax.parse("key]")).hasMessageContaining("key]");
  }
}
