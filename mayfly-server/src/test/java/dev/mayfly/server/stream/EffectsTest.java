package dev.mayfly.server.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.Parity;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.core.Effects;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What streams and blocked clients log must rebuild the same data, later and with other nodes. */
class EffectsTest {
  @AutoClose private final TestServer server = new TestServer("--stream-node-max-entries", "2");
  @AutoClose private final TestServer copy = new TestServer();
  private final List<String> log = new CopyOnWriteArrayList<>();

  @BeforeEach
  void keepALog() {
    server.server.core().setLog(this::append);
    copy.advance(1_000_000);
  }

  @Test
  void theLogRebuildsAStreamAndItsGroups() {
    // Reading a consumer's history again is not logged, here as in Valkey.
    String workload =
        StreamParityTest.WORKLOAD.replaceAll("\\{>\\|.*", ">")
            + "XADD s {MAXLEN ~ 5|MINID ~ 4} 7-* f v\nXTRIM s MAXLEN ~ 3\nXADD u * f v";
    for (int seed = 0; seed < 8; seed++) {
      for (String command : Parity.randomCommands(seed, 150, workload)) {
        server.call((Object[]) command.strip().split(" +", -1));
        server.advance(1);
      }
      replay();
      for (String key : List.of("s", "t", "u")) {
        assertThat(describe(copy, key)).isEqualTo(describe(server, key));
      }
      server.run("FLUSHALL");
    }
  }

  @Test
  void aServedClientLogsWhatItTookAfterWhatFedIt() {
    List<String> commands =
        List.of("BLMOVE a b LEFT RIGHT 0", "BLMPOP 0 1 a RIGHT COUNT 9", "BRPOP b 0");
    for (String command : commands) {
      server.connect().send((Object[]) command.split(" ", -1)).flush();
      String blocked = Integer.toString(commands.indexOf(command) + 1);
      TestServer.await(() -> server.info("blocked_clients").equals(blocked));
    }
    server.run("RPUSH a 1 2 3");
    assertThat(
            log.stream()
                .map(
                    request -> request.replaceAll("[*$]\\d+\r\n", "").replace("\r\n", " ").strip()))
        .containsExactly("RPUSH a 1 2 3", "LMOVE a b LEFT RIGHT", "RPOP a 2", "RPOP b");
  }

  /** When a consumer was last seen or active is not logged, and nodes may differ. */
  private static String describe(TestServer server, String key) {
    return String.valueOf(server.call("XINFO", "STREAM", key, "FULL", "COUNT", 0))
        .replaceAll("(radix-tree-\\w+|seen-time|active-time), -?\\d+", "");
  }

  private void replay() {
    RespClient client = copy.connect();
    for (String request : log) {
      try {
        client.output().write(request.getBytes(ISO_8859_1));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      client.flush().read();
    }
    log.clear();
  }

  private void append(Effects effects) {
    for (int i = 0; i < effects.count(); i++) {
      log.add("*" + effects.wordCount(i) + "\r\n" + effects.encodedWords(i));
    }
  }
}
