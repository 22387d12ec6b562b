package dev.mayfly.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A bulk string: any bytes, compared by content. The array is shared, so nobody may change it. */
public final class Bulk implements Comparable<Bulk> {
  private final byte[] bytes;

  public Bulk(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Bulk of(String text) {
    return new Bulk(text.getBytes(UTF_8));
  }

  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int compareTo(Bulk other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bulk bulk && Arrays.equals(bytes, bulk.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** The bytes read as UTF-8. */
  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
