package dev.mayfly.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.geo.GeoParityTest;
import dev.mayfly.server.hashes.HashParityTest;
import dev.mayfly.server.hll.HyperLogLogParityTest;
import dev.mayfly.server.keys.SortParityTest;
import dev.mayfly.server.list.ListParityTest;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.sets.SetParityTest;
import dev.mayfly.server.stream.StreamParityTest;
import dev.mayfly.server.strings.BitParityTest;
import dev.mayfly.server.strings.StringParityTest;
import dev.mayfly.server.text.Words;
import dev.mayfly.server.zset.SortedSetParityTest;
import dev.mayfly.testkit.Contents;
import dev.mayfly.testkit.Templates;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends the commands of all families to the same few keys, in Mayfly and in Valkey. They come in
 * bursts from one family's templates, some inside a transaction or a script, and the keys' whole
 * contents are compared after each. {@code -Dseeds=500} runs it for longer.
 */
class DifferentialTest {
  @AutoClose private static final Parity PARITY = new Parity();
  @AutoClose private static final TestServer COMMAND_SOURCE = new TestServer();

  private static final int BURSTS = 60;
  private static final List<String> KEYS = List.of("a", "b", "c", "d", "e");

  /** What concerns every type, and what takes a value past its packed form. */
  private static final String COMMON =
      """
      {RENAME|RENAMENX} KEY KEY
      COPY KEY KEY {|REPLACE|DB 1 REPLACE}
      {MOVE KEY {0|1}|SELECT {0|0|1}|SWAPDB 0 1|DEL KEY|TYPE KEY|RANDOMKEY|SCAN 0 COUNT 999}
      {PEXPIREAT KEY 4102444800{100..999}|PERSIST KEY|TTL KEY|PTTL KEY|DUMP KEY|RESTORE KEY 0 damaged {|REPLACE}}
      EVAL "return redis.pcall('RESTORE', KEYS[2], ARGV[1], redis.call('DUMP', KEYS[1]) or '', 'ABSTTL', ARGV[2])" 2 KEY KEY {0|1|4102444800000} {REPLACE|REPLACE|ABSTTL}
      {SORT KEY ALPHA {|DESC} {|LIMIT 1 5} {|STORE KEY}|{SUNIONSTORE KEY|ZUNIONSTORE KEY 2} KEY KEY}
      {{HSET|SADD|RPUSH} KEY MANY|HSET KEY a {v*{100..9000}}|{SADD|LPUSH|APPEND} KEY {v*{100..9000}}}
      """
          .replace("MANY", IntStream.range(0, 600).mapToObj(i -> "" + i * 7).collect(joining(" ")))
          .replaceAll("\\bKEY\\b", "{a|b|c}");

  private static final List<String> FAMILIES =
      List.of(
          COMMON,
          COMMON,
          COMMON,
          StringParityTest.STRINGS,
          StringParityTest.FLOATS,
          StringParityTest.SUBSEQUENCES,
          BitParityTest.BITS,
          BitParityTest.FIELDS,
          HyperLogLogParityTest.SKETCHES,
          HashParityTest.FIELDS,
          HashParityTest.DEADLINES,
          SetParityTest.MEMBERS,
          SetParityTest.ALGEBRA,
          ListParityTest.LISTS,
          ListParityTest.ERRORS,
          SortedSetParityTest.RANGES,
          SortedSetParityTest.LEX_RANGES,
          SortedSetParityTest.ALGEBRA,
          SortedSetParityTest.LARGE,
          GeoParityTest.PLACES,
          StreamParityTest.WORKLOAD,
          StreamParityTest.ERRORS,
          SortParityTest.SORTS);

  private static final Set<String> UNORDERED =
      names("keys hgetall hkeys hvals smembers sunion sinter sdiff");

  /** Their replies depend on chance, the time, or how a value is laid out. */
  private static final Set<String> UNREPEATABLE =
      names(
          "randomkey hrandfield srandmember zrandmember spop scan hscan sscan zscan ttl pttl httl"
              + " hpttl dump");

  /** They are about the server, not its data, and have tests of their own. */
  private static final Set<String> LEFT_OUT = names("migrate object pfselftest");

  static LongStream seeds() {
    return LongStream.range(Long.getLong("firstSeed", 0), Long.getLong("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void repliesEventsAndContentsAreValkeys(long seed) {
    Random random = new Random(seed);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < BURSTS; i++) {
      addBurst(lines, random);
    }
    for (String database : List.of("0", "1")) {
      lines.addAll(List.of("SELECT " + database, "~KEYS *"));
      KEYS.forEach(key -> lines.add(contentsOf(key)));
    }
    PARITY.checkPipelined(lines);
  }

  @Test
  void everyDataCommandHasATemplate() {
    Set<String> words = Set.copyOf(List.of(String.join("\n", FAMILIES).split("\\W+", -1)));
    Set<Group> data = EnumSet.range(Group.GENERIC, Group.HYPERLOGLOG);

    assertThat(COMMAND_SOURCE.server.core().commands().all())
        .filteredOn(command -> data.contains(command.group()))
        .extracting(command -> command.name().split("\\|", -1)[0])
        .filteredOn(name -> !words.contains(name.toUpperCase(Locale.ROOT)))
        .hasSameElementsAs(LEFT_OUT);
  }

  private static void addBurst(List<String> lines, Random random) {
    String templates = FAMILIES.get(random.nextInt(FAMILIES.size()));
    if (templates.equals(SortedSetParityTest.LEX_RANGES)) { // undefined unless all scores are equal
      KEYS.forEach(key -> lines.add("ZUNIONSTORE %s 1 %s WEIGHTS 0".formatted(key, key)));
    }
    Templates family = new Templates(templates);
    Map<String, String> keys = new HashMap<>();
    if (random.nextBoolean()) { // or most bursts would meet nothing but wrong types
      lines.add("DEL " + anyKey(random) + " " + anyKey(random) + " " + anyKey(random));
    }
    int way = random.nextInt(5);
    List<String> commands = new ArrayList<>();
    for (int left = random.nextInt(1, 30); left > 0; left--) {
      String line = family.draw(random);
      String name = nameOf(line);
      Args words = wordsOf(line);
      for (Slice key : keysOf(words)) {
        key.load(Slice.of(keys.computeIfAbsent(key.toString(), _ -> anyKey(random))));
      }
      line = spell(words);
      boolean unsorted = line.contains("nosort") && !line.contains("STORE");
      if (unsorted || UNREPEATABLE.contains(name) || UNORDERED.contains(name)) {
        lines.add((UNORDERED.contains(name) ? "~" : "?") + line);
        if (name.equals("spop")) {
          lines.add("DEL " + words.get(1));
        }
      } else {
        (way == 0 ? commands : lines).add(way == 1 ? inScript(line) : line);
      }
    }
    if (way == 0) {
      lines.addAll(List.of("WATCH " + anyKey(random), "MULTI"));
      lines.addAll(commands);
      lines.add("EXEC");
    }
    keys.values().stream().distinct().forEach(key -> lines.add(contentsOf(key)));
  }

  private static List<Slice> keysOf(Args words) {
    Command command = COMMAND_SOURCE.server.core().commands().find(words);
    return command != null && command.accepts(words.count()) ? command.keysOf(words) : List.of();
  }

  private static Args wordsOf(String line) {
    Args words = new Args();
    Parity.wordsOf(line).forEach(word -> words.add(Slice.of(word)));
    return words;
  }

  private static String spell(Args words) {
    return IntStream.range(0, words.count())
        .mapToObj(i -> Words.quoteIfNeeded(words.get(i).toString()))
        .collect(joining(" "));
  }

  private static String nameOf(String line) {
    return line.replaceFirst("^~", "").split(" ", 2)[0].toLowerCase(Locale.ROOT);
  }

  private static String inScript(String line) {
    return "EVAL \"return redis.pcall(unpack(ARGV))\" 0 " + line;
  }

  private static String contentsOf(String key) {
    return "EVAL_RO " + Words.quoteIfNeeded(Contents.SCRIPT) + " 1 " + key;
  }

  private static String anyKey(Random random) {
    return KEYS.get(random.nextInt(KEYS.size()));
  }

  private static Set<String> names(String names) {
    return Set.of(names.split(" ", -1));
  }
}
