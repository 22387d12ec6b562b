package dev.mayfly.engine.set;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.member.Sampler;
import dev.mayfly.engine.set.SetAlgebra.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetModelTest {
  private final TestStore test = new TestStore(2);
  private final SetCursor set = new SetCursor(test.accessor);
  private final SetAlgebra algebra = new SetAlgebra(test.accessor);

  @AfterEach
  void audit() {
    test.close();
  }

  @ParameterizedTest
  @CsvSource({"6, 3", "100, 50", "300, 2", "900, 400", "5000, 100000"})
  void agreesWithASet(int names, int oneWordIn) {
    Random random = new Random(names);
    Set<String> model = new HashSet<>();
    for (int step = 0; step < 15_000; step++) {
      String name = name(random, names, oneWordIn);
      set.open(test.write("s"));
      switch (random.nextInt(8)) {
        case 0, 1 -> assertThat(set.remove(Slice.of(name))).isEqualTo(model.remove(name));
        case 2 -> assertThat(set.find(Slice.of(name))).isEqualTo(model.contains(name));
        case 3 -> {
          if (!model.isEmpty()) {
            set.seekRandom(random);
            assertThat(model.remove(set.readName().toString())).isTrue();
            set.remove();
          }
        }
        default -> assertThat(set.add(Slice.of(name))).isEqualTo(model.add(name));
      }
      assertThat(set.size()).isEqualTo(model.size());
      assertThat(set.key().exists()).isEqualTo(!model.isEmpty());
      if (random.nextInt(names) == 0 && !model.isEmpty()) {
        test.compact();
        assertThat(new HashSet<>(walk(set.open(test.write("s"))))).isEqualTo(model);
        if (random.nextInt(3) == 0) {
          set.key().delete();
          model.clear();
        }
      }
    }
  }

  @Test
  void integersStayInOrderAsTheyWidenAndWhenAWordJoins() {
    List<String> rising =
        List.of("-9223372036854775808", "-70000", "-129", "-1", "0", "127", "128", "4294967296");
    set.open(test.write("s"));
    for (int index : new int[] {4, 5, 3, 6, 2, 1, 7, 0}) {
      set.add(Slice.of(rising.get(index)));
    }
    assertThat(walk(set)).isEqualTo(rising);
    assertThat(set.key().encoding()).isEqualTo("intset");
    assertThat(set.add(Slice.of("00"))).isTrue();
    assertThat(walk(set)).startsWith(rising.toArray(String[]::new)).endsWith("00");
    assertThat(set.key().encoding()).isEqualTo("listpack");
  }

  @Test
  void oneCursorFindsPackedMembersThatShareTheirEndings() {
    Random random = new Random(1);
    Set<String> model = new LinkedHashSet<>();
    set.open(test.write("s"));
    for (int step = 0; step < 5000; step++) {
      String name = random.nextInt(40) + List.of("x", ":same-ending", "\0").get(random.nextInt(3));
      switch (random.nextInt(12)) {
        case 0 -> assertThat(set.remove(Slice.of(name))).isEqualTo(model.remove(name));
        case 1, 2 -> assertThat(set.add(Slice.of(name))).isEqualTo(model.add(name));
        default -> assertThat(set.find(Slice.of(name))).isEqualTo(model.contains(name));
      }
    }
    assertThat(walk(set)).containsExactlyElementsOf(model);
  }

  @Test
  void algebraAgreesWithSets() {
    Random random = new Random(1);
    for (int round = 0; round < 150; round++) {
      List<Set<String>> models = new ArrayList<>();
      int names = round % 50 == 7 ? 20_000 : 1 << random.nextInt(2, 11);
      for (int left = random.nextInt(1, round % 5 == 0 ? 14 : 4); left > 0; left--) {
        Set<String> model = new HashSet<>();
        set.open(test.write(round + ":" + models.size()));
        for (int i = random.nextInt(names >> random.nextInt(3)); i > 0; i--) {
          String name = name(random, names, round % 2 == 0 ? 60 : Integer.MAX_VALUE);
          model.add(name);
          set.add(Slice.of(name));
        }
        models.add(model);
      }
      Set<String> union = new HashSet<>();
      Set<String> common = new HashSet<>(models.getFirst());
      Set<String> rest = new HashSet<>(models.getFirst());
      models.forEach(union::addAll);
      models.forEach(common::retainAll);
      models.stream().skip(1).forEach(rest::removeAll);
      assertThat(combine(round, models.size(), Operation.UNION)).isEqualTo(union);
      assertThat(combine(round, models.size(), Operation.INTERSECTION)).isEqualTo(common);
      assertThat(combine(round, models.size(), Operation.DIFFERENCE)).isEqualTo(rest);
    }
  }

  @ParameterizedTest
  @CsvSource({"'', 20, 5", "m, 100, 3", "m, 100, 40", "m, 1500, 80", "m, 1500, 700"})
  void samplesAreDistinctAndEven(String prefix, int size, int count) {
    set.open(test.write("s"));
    for (int i = 0; i < size; i++) {
      set.add(Slice.of(prefix + i));
    }
    Sampler sampler = new Sampler(set);
    Map<String, Integer> draws = new HashMap<>();
    for (int round = 0; round < 150 * size / count; round++) {
      Set<String> sample = new HashSet<>();
      for (sampler.startDistinct(count); sampler.next(); ) {
        sample.add(set.readName().toString());
      }
      assertThat(sample).hasSize(count);
      sample.forEach(name -> draws.merge(name, 1, Integer::sum));
    }
    assertThat(draws).hasSize(size);
    assertThat(draws.values()).allMatch(times -> times > 65 && times < 245);
  }

  private Set<String> combine(int round, int operands, Operation operation) {
    algebra.start(operation);
    for (int i = 0; i < operands; i++) {
      algebra.include(test.read(round + ":" + i));
    }
    Key scratch = test.accessor.openScratch(test.accessor.newKey(), test.store.shard(0));
    algebra.build(set.open(scratch));
    Set<String> members = new HashSet<>(walk(set));
    if (scratch.exists()) {
      scratch.delete();
    }
    if (algebra.canWalk()) {
      List<String> walked = new ArrayList<>();
      algebra.startWalk();
      for (int size = algebra.nextBatch(); size > 0; size = algebra.nextBatch()) {
        IntStream.range(0, size).forEach(i -> walked.add(algebra.member(i).toString()));
      }
      assertThat(walked).hasSameSizeAs(members);
      assertThat(new HashSet<>(walked)).isEqualTo(members);
      for (long limit : new long[] {1, 5, 100, Long.MAX_VALUE}) {
        assertThat(algebra.count(limit)).isEqualTo(Math.min(limit, members.size()));
      }
    }
    return members;
  }

  private static String name(Random random, int names, int oneWordIn) {
    int number = random.nextInt(names);
    if (random.nextInt(oneWordIn) == 0) {
      return number == 0
          ? ""
          : "w".repeat(number % 97 == 96 ? 700 : number % 499 == 200 ? 9000 : 1) + number;
    }
    return Long.toString(((number % 2 == 0 ? 1 : -1) * (long) number) << (number % 50));
  }

  private static List<String> walk(SetCursor set) {
    List<String> names = new ArrayList<>();
    for (set.rewind(); set.next(); ) {
      names.add(set.readName().toString());
    }
    return names;
  }
}
