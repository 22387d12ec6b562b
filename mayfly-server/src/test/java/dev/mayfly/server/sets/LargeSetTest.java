package dev.mayfly.server.sets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LargeSetTest {
  @AutoClose private final TestServer server = new TestServer();

  @Test
  void aScanMeetsLastingMembersOnceWhileTheSetGrowsAndShrinks() {
    change("SADD", "s", "kept", 500);
    List<Object> met = new ArrayList<>();
    Object cursor = "0";
    for (int round = 0; round == 0 || !cursor.equals("0"); round++) {
      List<?> reply = (List<?>) server.call("SSCAN", "s", cursor, "COUNT", 60, "MATCH", "kept*");
      cursor = reply.get(0);
      met.addAll((List<?>) reply.get(1));
      change(round % 2 == 0 ? "SADD" : "SREM", "s", "passing", 3000);
    }
    assertThat(met).hasSize(500).doesNotHaveDuplicates();
  }

  @Test
  void poppingTakesEachMemberOnce() {
    change("SADD", "s", "m", 3000);
    List<Object> popped = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      popped.addAll((List<?>) server.run("SPOP s 700"));
    }
    assertThat(popped).hasSize(3000).doesNotHaveDuplicates();
    assertThat(server.run("EXISTS s")).isEqualTo(0L);
  }

  @Test
  void aResultThatDoesNotFitIsRefusedWholeAndASmallOneIsStored() {
    change("SADD", "a", "a", 40_000);
    change("SADD", "b", "b", 40_000);
    server.run("SADD b a7");
    server.run("SADD out old");
    server.call("CONFIG", "SET", "maxmemory", Long.parseLong(server.info("used_memory")) + 400_000);
    assertThat(server.run("SUNIONSTORE out a b")).asString().startsWith("-OOM");
    assertThat(server.run("SMEMBERS out")).isEqualTo(List.of("old"));
    assertThat(server.run("SINTERSTORE out a b")).isEqualTo(1L);
  }

  private void change(String command, String key, String prefix, int count) {
    Stream<String> members = IntStream.range(0, count).mapToObj(i -> prefix + i);
    server.call(Stream.concat(Stream.of(command, key), members).toArray());
  }
}
