package dev.mayfly.cache;

/** Turns a cache's values into bytes and back. It is called from many threads at once. */
public interface Codec<V> {
  byte[] encode(V value);

  /** Any exception from this method makes the read a miss. */
  V decode(byte[] bytes);
}
