package dev.mayfly.server.zset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a comparison with Valkey cannot show: chance, cursors, waiting and the memory limit. */
class SortedSetCommandsTest {
  @AutoClose private final TestServer server = new TestServer();

  @ParameterizedTest(name = "{1} of {0}")
  @CsvSource({"10, 1", "10, 7", "10, -30", "200, 12", "200, 100"})
  void everyMemberIsDrawnInTheEnd(int size, int count) {
    fill("z", 0, size);
    Set<Object> seen = new HashSet<>();
    for (int round = 0; round < 2000 && seen.size() < size; round++) {
      List<Object> drawn = new ArrayList<>((List<?>) server.run("ZRANDMEMBER z " + count));
      assertThat(drawn).hasSize(Math.abs(count));
      assertThat(new HashSet<>(drawn)).hasSizeGreaterThanOrEqualTo(count);
      seen.addAll(drawn);
    }
    assertThat(seen).containsExactlyInAnyOrderElementsOf(members(0, size));
  }

  @Test
  void aScanMeetsEveryLastingMemberOnceWhileTheSetGrows() {
    fill("z", 0, 1000);
    List<Object> seen = new ArrayList<>();
    Object cursor = "0";
    int size = 1000;
    do {
      List<?> page = (List<?>) server.call("ZSCAN", "z", cursor, "COUNT", 100, "NOSCORES");
      cursor = page.get(0);
      seen.addAll((List<?>) page.get(1));
      fill("z", size, size += 100);
    } while (!cursor.equals("0"));
    assertThat(size).isGreaterThan(1500);
    assertThat(seen).doesNotHaveDuplicates().containsAll(members(0, 1000));
  }

  @Test
  void pipelinesFromTwoLoopsRescoreOneLargeSet() {
    int size = 40_000;
    fill("z", 0, size);
    List<RespClient> clients = List.of(server.connect(), server.connect());
    for (int from = 0; from < size; from += 1000) {
      for (int i = from; i < from + 1000; i++) {
        clients.get(i % 2).send("ZADD", "z", "XX", "CH", -1 - i, "m" + i);
      }
      clients.forEach(RespClient::flush);
      for (int i = 0; i < 1000; i++) {
        assertThat(clients.get(i % 2).read()).isEqualTo(1L);
      }
    }
    assertThat(server.run("ZREVRANGE z 0 -1")).isEqualTo(members(0, size));
  }

  @Test
  void waitersAreServedInTurnByAnyCommandThatFillsTheKey() {
    RespClient first = block(1, "BZPOPMAX", "other", "z", 0);
    RespClient second = block(2, "BZMPOP", 0, 1, "z", "MIN", "COUNT", 5);
    fill("source", 0, 3);
    server.run("ZUNIONSTORE z 1 source");
    assertThat(first.read()).hasToString("[z, m2, 2]");
    assertThat(second.read()).hasToString("[z, [[m0, 0], [m1, 1]]]");
    assertThat(server.run("EXISTS z")).isEqualTo(0L);
  }

  @Test
  void aWaitEndsAtItsTimeout() {
    RespClient waiter = block(1, "BZPOPMIN", "z", "0.25");
    server.advance(251);
    assertThat(waiter.read()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"ZUNIONSTORE copy 1 z", "ZRANGESTORE copy z 0 -1"})
  void aResultThatCannotFitChangesNothing(String command) {
    fill("z", 0, 80_000);
    server.run("SET copy old");
    server.call("CONFIG", "SET", "maxmemory", Long.parseLong(server.info("used_memory")) + 500_000);
    assertThat(server.run(command)).asString().startsWith("-OOM");
    assertThat(server.run("GET copy")).isEqualTo("old");
  }

  private RespClient block(int waiters, Object... words) {
    RespClient client = server.connect();
    client.send(words).flush();
    TestServer.await(() -> server.info("blocked_clients").equals(Integer.toString(waiters)));
    return client;
  }

  private void fill(String key, int from, int to) {
    List<Object> words = new ArrayList<>(List.of("ZADD", key));
    IntStream.range(from, to).forEach(i -> words.addAll(List.of(i, "m" + i)));
    server.call(words.toArray());
  }

  private static List<String> members(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "m" + i).toList();
  }
}
