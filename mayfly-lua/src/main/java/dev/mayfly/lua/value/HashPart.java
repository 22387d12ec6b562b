package dev.mayfly.lua.value;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The keys of a table that are not in its array, in the order of their insertion, so that a
 * traversal does not depend on hashes or addresses.
 *
 * <p>Keys and values alternate in one array. A key whose value is nil stays until the next rebuild,
 * which lets a traversal clear fields. Up to eight keys are searched in line, first by identity,
 * because a script's constants are shared. Larger tables add an open-addressed index, whose slots
 * hold an entry's number below the high bits of its hash.
 *
 * <p>It is the superclass of {@link LuaTable} only to save an object and a load for each table.
 */
@SuppressWarnings("ReferenceEquality")
abstract class HashPart {
  static final int ABSENT = -1;
  private static final int SCANNED_KEYS = 8;

  @Nullable Object[] entries = Values.NONE;

  /** The first unused position of {@link #entries}. */
  int end;

  boolean hasNumberKeys;
  private int @Nullable [] index;

  /** One bit for each key, chosen by its hash, which answers most misses of a small table. */
  private int filter;

  /** The position of {@code key} in {@link #entries}, or {@link #ABSENT}. */
  final int find(LuaString key) {
    if (index == null) {
      @Nullable Object[] all = entries;
      for (int at = 0; at < end; at += 2) {
        if (all[at] == key) {
          return at;
        }
      }
    }
    return search(key, key.hashCode());
  }

  final int findAny(Object key) {
    return key instanceof LuaString text ? find(text) : search(key, hash(key));
  }

  final boolean isFull() {
    return end == entries.length;
  }

  /** Adds a key that is absent, for which there is room. */
  final void add(Object key, @Nullable Object value) {
    int hash = hash(key);
    int at = end;
    entries[at] = key;
    entries[at + 1] = value;
    end = at + 2;
    filter |= 1 << hash;
    hasNumberKeys |= key instanceof Double;
    int[] slots = index;
    if (slots != null) {
      int mask = slots.length - 1;
      int slot = hash & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = (hash & ~mask) | (at + 1);
    }
  }

  /** Drops the cleared keys, and makes room for at least {@code extra} more. */
  final void rebuild(int extra) {
    @Nullable Object[] old = entries;
    int oldEnd = end;
    int live = 0;
    for (int at = 0; at < oldEnd; at += 2) {
      live += old[at + 1] != null ? 1 : 0;
    }
    // The slack keeps a table whose keys come and go from being rebuilt at every insertion.
    allocate(live + live / 4 + extra);
    for (int at = 0; at < oldEnd; at += 2) {
      if (old[at + 1] != null) {
        add(requireNonNull(old[at]), old[at + 1]);
      }
    }
  }

  final void allocate(int keys) {
    int capacity = ceilPowerOfTwo(keys);
    entries = keys == 0 ? Values.NONE : new Object[2 * capacity];
    index = capacity > SCANNED_KEYS ? new int[2 * capacity] : null;
    end = 0;
    filter = 0;
    hasNumberKeys = false;
  }

  static int ceilPowerOfTwo(int size) {
    return size <= 1 ? size : Integer.highestOneBit(size - 1) << 1;
  }

  private int search(Object key, int hash) {
    int[] slots = index;
    if (slots == null) {
      return (filter & (1 << hash)) == 0 ? ABSENT : scan(key, hash);
    }
    int mask = slots.length - 1;
    for (int slot = hash & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
      int at = (slots[slot] & mask) - 1;
      if (((slots[slot] ^ hash) & ~mask) == 0 && Values.rawEquals(key, entries[at])) {
        return at;
      }
    }
    return ABSENT;
  }

  private int scan(Object key, int hash) {
    for (int at = 0; at < end; at += 2) {
      Object other = entries[at];
      boolean differs = other instanceof LuaString text && text.hashCode() != hash;
      if (!differs && Values.rawEquals(key, other)) {
        return at;
      }
    }
    return ABSENT;
  }

  private static int hash(Object key) {
    if (key instanceof LuaString text) {
      return text.hashCode();
    }
    // Adding zero turns -0 into 0, which is the same key.
    return LuaString.hashWord(
        key instanceof Double number
            ? Double.doubleToRawLongBits(number + 0.0)
            : System.identityHashCode(key));
  }
}
