package dev.mayfly.server.introspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.Parity;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.core.Command;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CommandCommandsTest {
  private static final int TIPS = 7;
  private static final int KEY_SPECS = 8;

  @AutoClose private static final Parity parity = new Parity();
  @AutoClose private static final TestServer server = new TestServer();

  @Test
  void everyCommandIsDeclaredAsInValkey() {
    SoftAssertions softly = new SoftAssertions();
    int compared = 0;
    try (ServerProcess process = Peer.VALKEY.start();
        RespClient valkey = RespClient.connect(process.port())) {
      for (Command command : server.server.core().commands().all()) {
        Object theirs = Replies.list(valkey.plain("COMMAND", "INFO", command.name())).getFirst();
        if (theirs != null) {
          Object ours = Replies.list(server.call("COMMAND", "INFO", command.name())).getFirst();
          softly.assertThat(declaration(ours)).as(command.name()).isEqualTo(declaration(theirs));
          compared++;
        }
      }
    }
    softly.assertAll();
    assertThat(compared).isGreaterThan(100);
  }

  @Test
  void theOnlyCommandsMissingAreThoseThatTheManualLists() throws IOException {
    try (ServerProcess process = Peer.VALKEY.start();
        RespClient valkey = RespClient.connect(process.port())) {
      Set<String> missing = new TreeSet<>();
      valkey.list("COMMAND", "LIST").forEach(name -> missing.add(name.toString()));
      Replies.list(server.run("COMMAND LIST")).forEach(missing::remove);
      missing.removeIf(
          name -> name.contains("|") && missing.contains(name.substring(0, name.indexOf('|'))));
      missing.removeIf(name -> name.startsWith("cluster|"));
      String page = Files.readString(Path.of("../docs/compatibility.md"));
      String section =
          page.substring(page.indexOf("## Missing commands"), page.indexOf("## Additions"));
      List<String> listed =
          Pattern.compile("`([A-Z_ -]+)`")
              .matcher(section)
              .results()
              .map(found -> found.group(1).toLowerCase(Locale.ROOT).replace(' ', '|'))
              .toList();
      assertThat(missing).containsExactlyInAnyOrderElementsOf(listed);
    }
  }

  @Test
  void repliesAreValkeys() {
    parity.check(
        """
        COMMAND INFO get rename nothing get|key config|get|key CONFIG|GET
        COMMAND GETKEYS mset a 1 b 2
        COMMAND GETKEYS object encoding a
        COMMAND GETKEYSANDFLAGS set a get
        COMMAND GETKEYSANDFLAGS set a b GET
        COMMAND GETKEYSANDFLAGS rename a b
        COMMAND GETKEYS get
        COMMAND GETKEYS nothing a
        COMMAND GETKEYS object nothing a
        COMMAND GETKEYS ping a
        ~COMMAND LIST FILTERBY PATTERN CONFIG*
        ~COMMAND LIST FILTERBY ACLCAT transaction
        COMMAND LIST FILTERBY ACLCAT nothing
        COMMAND LIST FILTERBY MODULE nothing
        COMMAND LIST FILTERBY nothing x
        COMMAND LIST nothing
        COMMAND DOCS nothing
        COMMAND nothing
        """);
  }

  @Test
  void theWholeTableIsCountedDescribedAndDocumented() {
    int count = (int) Replies.number(server.run("COMMAND COUNT"));
    assertThat(Replies.list(server.run("COMMAND"))).hasSize(count);
    Map<String, Object> docs = Replies.fields(server.run("COMMAND DOCS"));
    assertThat(docs).hasSize(count);
    assertThat(Replies.fields(docs.get("get")))
        .containsEntry("group", "string")
        .containsEntry(
            "arguments", List.of(List.of("name", "key", "type", "key", "display_text", "key")));
  }

  /** The name, arity, flags, key range, categories and key specs, without the prose in them. */
  private static String declaration(Object info) {
    List<Object> fields = new ArrayList<>(Replies.list(info).subList(0, TIPS));
    for (Object each : Replies.list(Replies.list(info).get(KEY_SPECS))) {
      Map<String, Object> spec = Replies.fields(each);
      fields.add(List.of(spec.get("flags"), spec.get("begin_search"), spec.get("find_keys")));
    }
    return fields.toString();
  }
}
