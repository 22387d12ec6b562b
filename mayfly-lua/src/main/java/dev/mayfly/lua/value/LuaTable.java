package dev.mayfly.lua.value;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Lua table. All access here is raw: metamethods are the caller's business.
 *
 * <p>The keys 1 to {@code arraySize} live in an array, which is sized as in the reference
 * implementation (the largest power of two that is more than half full), because the length of a
 * table with holes depends on it. While the array has no holes its length is known without a
 * search.
 */
public final class LuaTable extends HashPart implements Holder {
  /** What {@link #next} returns after the last entry. */
  public static final int END = -1;

  private static final int HOLES = -1;
  private static final int SMALLEST_ALLOCATION = 4;

  private @Nullable Object[] array = Values.NONE;
  private int arraySize;

  /** How many values the array holds, all at its start, or {@link #HOLES}. */
  private int filled;

  private @Nullable LuaTable metatable;
  private boolean frozen;

  public LuaTable() {}

  /** An empty table with room for {@code fields} keys that are not positions. */
  public LuaTable(int fields) {
    allocate(fields);
  }

  /** A list that takes over {@code items}. */
  public static LuaTable list(@Nullable Object[] items) {
    LuaTable table = new LuaTable();
    table.adopt(items, items.length);
    return table;
  }

  public @Nullable LuaTable metatable() {
    return metatable;
  }

  public void setMetatable(@Nullable LuaTable metatable) {
    checkWritable();
    this.metatable = metatable;
  }

  public boolean isFrozen() {
    return frozen;
  }

  /** Makes this table, its metatable and the tables that it holds read-only for good. */
  public LuaTable freeze() {
    if (!frozen) {
      frozen = true;
      for (int at = next(0); at != END; at = next(at + 1)) {
        if (valueAt(at) instanceof LuaTable inner) {
          inner.freeze();
        }
      }
      if (metatable != null) {
        metatable.freeze();
      }
    }
    return this;
  }

  public @Nullable Object get(@Nullable Object key) {
    if (key instanceof LuaString text) {
      return get(text);
    }
    if (key instanceof Double number) {
      return get(number.doubleValue());
    }
    return key == null ? null : valueOfEntry(findAny(key));
  }

  public @Nullable Object get(LuaString key) {
    return valueOfEntry(find(key));
  }

  public @Nullable Object get(double key) {
    int position = (int) key;
    return position == key ? get(position) : getHashed(key);
  }

  public @Nullable Object get(int position) {
    return inArray(position) ? array[position - 1] : getHashed(position);
  }

  public void set(@Nullable Object key, @Nullable Object value) {
    if (key instanceof LuaString text) {
      set(text, value);
    } else if (key instanceof Double number) {
      set(number.doubleValue(), value);
    } else {
      checkWritable();
      if (key == null) {
        throw LuaError.operation("table index is nil");
      }
      put(findAny(key), key, value);
    }
  }

  public void set(LuaString key, @Nullable Object value) {
    checkWritable();
    put(find(key), key, value);
  }

  public void set(double key, @Nullable Object value) {
    int position = (int) key;
    if (position == key) {
      set(position, value);
    } else {
      setHashed(key, value);
    }
  }

  public void set(int position, @Nullable Object value) {
    if (inArray(position) && !frozen) {
      store(position - 1, value);
    } else {
      setHashed(position, value);
    }
  }

  /** Sets a field for the host, even of a frozen table. */
  public LuaTable define(LuaString key, @Nullable Object value) {
    put(find(key), key, value);
    return this;
  }

  public LuaTable define(String key, @Nullable Object value) {
    return define(LuaString.of(key), value);
  }

  /** Stores a constructor's {@code items} after the {@code offset} that it has stored already. */
  public void setItems(int offset, @Nullable Object[] items) {
    int size = offset + items.length;
    if (size > arraySize) {
      resizeArray(size, size > array.length ? size + offset : array.length);
    }
    for (int i = 0; i < items.length; i++) {
      store(offset + i, items[i]);
    }
  }

  /** Lua's {@code #}: a position that holds a value while the next does not. */
  public int length() {
    return filled != HOLES && (filled < arraySize || !hasNumberKeys) ? filled : searchBorder();
  }

  /**
   * The first place from {@code from} on that holds a value, or {@link #END}. Places start at 0.
   */
  public int next(int from) {
    int place = from;
    for (int limit = filled == HOLES ? arraySize : filled; place < limit; place++) {
      if (array[place] != null) {
        return place;
      }
    }
    for (int at = 2 * Math.max(place - arraySize, 0); at < end; at += 2) {
      if (entries[at + 1] != null) {
        return arraySize + (at >> 1);
      }
    }
    return END;
  }

  /** The place of {@code key} in a traversal, or {@link #END} if the table never held it. */
  public int placeOf(Object key) {
    if (key instanceof Double number && number.intValue() == number && inArray(number.intValue())) {
      return number.intValue() - 1;
    }
    int at = findAny(key);
    return at == ABSENT ? END : arraySize + (at >> 1);
  }

  public Object keyAt(int place) {
    return place < arraySize
        ? (Object) (place + 1.0)
        : requireNonNull(entries[2 * (place - arraySize)]);
  }

  public @Nullable Object valueAt(int place) {
    return place < arraySize ? array[place] : entries[2 * (place - arraySize) + 1];
  }

  /** Copies the values of {@code count} positions from {@code from} on to those from {@code to}. */
  public void move(int from, int to, int count) {
    checkWritable();
    if (Math.min(from, to) >= 1 && Math.max(from, to) - 1 <= filled - count) {
      System.arraycopy(array, from - 1, array, to - 1, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      int offset = to > from ? count - 1 - i : i;
      set(to + offset, get(from + offset));
    }
  }

  @Override
  public void forEachHeld(Consumer<@Nullable Object> visitor) {
    visitor.accept(array);
    visitor.accept(entries);
    visitor.accept(metatable);
  }

  private boolean inArray(int position) {
    return position >= 1 && position <= arraySize;
  }

  private void checkWritable() {
    if (frozen) {
      throw LuaError.operation("Attempt to modify a readonly table");
    }
  }

  private @Nullable Object valueOfEntry(int at) {
    return at == ABSENT ? null : entries[at + 1];
  }

  private @Nullable Object getHashed(double key) {
    return hasNumberKeys ? valueOfEntry(findAny(key)) : null;
  }

  private void store(int slot, @Nullable Object value) {
    if (value == null) {
      if (array[slot] != null) {
        filled = filled == slot + 1 ? slot : HOLES;
      }
    } else if (slot >= filled) {
      filled = filled == slot ? slot + 1 : HOLES;
    }
    array[slot] = value;
  }

  private void put(int at, Object key, @Nullable Object value) {
    if (at != ABSENT) {
      entries[at + 1] = value;
    } else if (value != null) {
      if (isFull()) {
        rebuild(end == 0 && !(key instanceof Double) ? SMALLEST_ALLOCATION : 1);
      }
      add(key, value);
    }
  }

  private void setHashed(double key, @Nullable Object value) {
    checkWritable();
    if (value != null && key == arraySize + 1 && filled == arraySize && !hasNumberKeys) {
      arraySize = ceilPowerOfTwo(arraySize + 1);
      if (arraySize > array.length) {
        array = Arrays.copyOf(array, Math.max(arraySize, SMALLEST_ALLOCATION));
      }
      array[filled++] = value;
      return;
    }
    if (Double.isNaN(key)) {
      throw LuaError.operation("table index is NaN");
    }
    Double boxed = key;
    int at = findAny(boxed);
    if (at == ABSENT && value != null && isFull() && positionOf(boxed) > 0) {
      int size = bestArraySize((int) key);
      resizeArray(size, size);
      if (inArray((int) key)) {
        store((int) key - 1, value);
        return;
      }
    }
    put(at, boxed, value);
  }

  /** The key as a position in a list, or 0 if it is not a positive integer. */
  private static int positionOf(@Nullable Object key) {
    return key instanceof Double number && number >= 1 && number.intValue() == number
        ? number.intValue()
        : 0;
  }

  private int bestArraySize(int newPosition) {
    int[] byMagnitude = new int[Integer.SIZE];
    byMagnitude[magnitude(newPosition)]++;
    for (int place = next(0); place != END; place = next(place + 1)) {
      int position = place < arraySize ? place + 1 : positionOf(keyAt(place));
      if (position > 0) {
        byMagnitude[magnitude(position)]++;
      }
    }
    int best = 0;
    int count = 0;
    for (int bits = 0; bits < Integer.SIZE - 1; bits++) {
      count += byMagnitude[bits];
      if (count > (1 << bits) / 2) {
        best = 1 << bits;
      }
    }
    return best;
  }

  private static int magnitude(int position) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(position - 1);
  }

  /** Moves keys between the two parts, so that the array holds exactly those up to {@code size}. */
  private void resizeArray(int size, int capacity) {
    @Nullable Object[] old = array;
    int oldSize = arraySize;
    if (size == oldSize) {
      return;
    }
    array = capacity == old.length ? old : Arrays.copyOf(old, capacity);
    arraySize = size;
    for (int at = 0; hasNumberKeys && at < end; at += 2) {
      if (inArray(positionOf(entries[at])) && entries[at + 1] != null) {
        array[positionOf(entries[at]) - 1] = entries[at + 1];
        entries[at + 1] = null;
      }
    }
    for (int slot = size; slot < oldSize; slot++) {
      Double key = slot + 1.0;
      put(findAny(key), key, old[slot]);
    }
    if (hasNumberKeys || size < oldSize) {
      rebuild(0);
      adopt(array, size);
    }
  }

  private void adopt(@Nullable Object[] items, int size) {
    array = items;
    arraySize = size;
    filled = 0;
    for (int slot = 0; slot < size && filled != HOLES; slot++) {
      if (items[slot] != null) {
        filled = filled == slot ? slot + 1 : HOLES;
      }
    }
  }

  private int searchBorder() {
    long present = 0;
    long absent = arraySize;
    if (arraySize == 0 || array[arraySize - 1] != null) {
      present = arraySize;
      for (absent = present + 1; get((double) absent) != null; absent *= 2) {
        if (absent > Integer.MAX_VALUE / 2) {
          return countFromOne();
        }
        present = absent;
      }
    }
    while (absent - present > 1) {
      long middle = (present + absent) / 2;
      if (get((int) middle) == null) {
        absent = middle;
      } else {
        present = middle;
      }
    }
    return (int) present;
  }

  private int countFromOne() {
    int count = 0;
    while (get(count + 1) != null) {
      count++;
    }
    return count;
  }
}
