package dev.mayfly.lua.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LuaTableTest {
  @Test
  void behavesLikeAMap() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      LuaTable table = new LuaTable();
      Map<Object, Object> model = new HashMap<>();
      int range = 1 + random.nextInt(100);
      for (int step = 0; step < 300; step++) {
        Object key = key(random, range, table.length());
        Object value = random.nextInt(4) == 0 ? null : (Object) (double) step;
        table.set(key, value);
        model.compute(key, (_, _) -> value);
        Object probe = key(random, range, table.length());
        assertThat(table.get(probe)).isEqualTo(model.get(probe));
        int length = table.length();
        assertThat(length == 0 || model.containsKey((double) length)).isTrue();
        assertThat(model.containsKey(length + 1.0)).isFalse();
      }
      assertThat(entries(table)).isEqualTo(model);
    }
  }

  @Test
  void fieldsAreTraversedInTheOrderOfInsertion() {
    LuaTable table = new LuaTable();
    List<Object> keys = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      keys.add(i % 2 == 0 ? LuaString.of("key" + i) : new LuaTable());
      table.set(keys.getLast(), true);
    }
    assertThat(entries(table).keySet()).containsExactlyElementsOf(keys);
  }

  private static Object key(Random random, int range, int length) {
    return switch (random.nextInt(6)) {
      case 0 -> LuaString.of("key" + random.nextInt(range));
      case 1 -> random.nextInt(range) - 2.5;
      case 2, 3 -> random.nextInt(range) - 2.0;
      default -> (double) (length + random.nextInt(2));
    };
  }

  private static Map<Object, Object> entries(LuaTable table) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      assertThat(table.placeOf(table.keyAt(place))).isEqualTo(place);
      assertThat(entries.put(table.keyAt(place), table.valueAt(place))).isNull();
    }
    return entries;
  }
}
