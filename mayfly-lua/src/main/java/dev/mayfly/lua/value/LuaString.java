package dev.mayfly.lua.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable string of bytes. Strings are not interned; each caches its hash instead. */
public final class LuaString implements Comparable<LuaString> {
  public static final LuaString EMPTY = new LuaString(new byte[0]);

  private static final LuaString[] SINGLE_BYTES = new LuaString[256];
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  // Scripts use clients' bytes as table keys, so collisions must not be predictable.
  private static final long SEED = new SecureRandom().nextLong();
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  static {
    Arrays.setAll(SINGLE_BYTES, value -> new LuaString(new byte[] {(byte) value}));
  }

  private final byte[] bytes;
  private int hash;

  private LuaString(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Takes over {@code bytes}, which nobody may change afterwards. */
  public static LuaString wrap(byte[] bytes) {
    return new LuaString(bytes);
  }

  /** One byte for each character, as {@link #toString} gives them back. */
  public static LuaString of(String text) {
    return new LuaString(text.getBytes(ISO_8859_1));
  }

  public static LuaString copyOf(byte[] source, int from, int to) {
    if (to - from == 1) {
      return SINGLE_BYTES[source[from] & 0xff];
    }
    byte[] copy = new byte[to - from];
    System.arraycopy(source, from, copy, 0, copy.length);
    return new LuaString(copy);
  }

  /** The string's own array, which must not be changed. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return bytes.length;
  }

  @Override
  public int compareTo(LuaString other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof LuaString that && Arrays.equals(bytes, that.bytes));
  }

  @Override
  public int hashCode() {
    int known = hash;
    return known != 0 ? known : computeHash();
  }

  @Override
  public String toString() {
    return new String(bytes, ISO_8859_1);
  }

  static int hashWord(long word) {
    return (int) mix(mix(word ^ SEED));
  }

  private int computeHash() {
    long state = SEED + bytes.length * MULTIPLIER;
    int at = 0;
    for (; at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      state = mix(state ^ (long) WORDS.get(bytes, at));
    }
    long tail = 0;
    for (; at < bytes.length; at++) {
      tail = tail << 8 | (bytes[at] & 0xff);
    }
    hash = hashWord(state ^ mix(tail));
    return hash;
  }

  /** Unsigned: a signed product would fold a word and its negation alike, whatever the seed. */
  private static long mix(long word) {
    return Math.unsignedMultiplyHigh(word, MULTIPLIER) ^ (word * MULTIPLIER);
  }
}
