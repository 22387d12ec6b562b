package dev.mayfly.server.rdb;

import java.nio.charset.StandardCharsets;

/**
 * Encodes the records of a snapshot or a payload. A value starts with one of the {@code begin}
 * methods, which is followed by exactly as many parts as it declares. In a snapshot, {@link #key}
 * comes first. For one thread at a time.
 */
public final class RecordWriter {
  private static final byte[] NO_KEY = {};

  private final RdbOutput out;
  private byte[] key = NO_KEY;
  private int keyOffset;
  private int keyLength = -1;
  private boolean timedFields;
  private int version = Rdb.PLAIN_VERSION;

  public RecordWriter(RdbOutput out) {
    this.out = out;
  }

  /** The oldest version that can hold what has been written. */
  public int version() {
    return version;
  }

  /** Starts afresh, also after a record that was left unfinished. */
  void restart() {
    version = Rdb.PLAIN_VERSION;
    out.discard();
  }

  public void property(String name, Object value) {
    out.writeByte(Rdb.PROPERTY);
    out.writeString(name.getBytes(StandardCharsets.UTF_8));
    out.writeString(value.toString().getBytes(StandardCharsets.UTF_8));
  }

  public void function(byte[] librarySource) {
    version = Math.max(version, Rdb.FUNCTIONS_VERSION);
    out.writeByte(Rdb.FUNCTION);
    out.writeString(librarySource);
  }

  public void database(int index) {
    out.writeByte(Rdb.DATABASE);
    out.writeNumber(index);
  }

  public void databaseSizes(long keys, long keysWithDeadline) {
    out.writeByte(Rdb.DATABASE_SIZES);
    out.writeNumber(keys);
    out.writeNumber(keysWithDeadline);
  }

  /** Names the next value. The array must stay unchanged until that value has begun. */
  public void key(byte[] array, int offset, int length, long deadlineMillis) {
    if (deadlineMillis != Rdb.NONE) {
      out.writeByte(Rdb.DEADLINE_MILLIS);
      out.writeLong(deadlineMillis);
    }
    key = array;
    keyOffset = offset;
    keyLength = length;
  }

  /** A string has one {@link #element}. */
  public void beginString() {
    begin(Rdb.STRING);
  }

  public void beginList(long elements) {
    begin(Rdb.LIST, elements);
  }

  public void beginSet(long elements) {
    begin(Rdb.SET, elements);
  }

  /** Each member is an {@link #element} and a {@link #score}. */
  public void beginSortedSet(long members) {
    begin(Rdb.SORTED_SET, members);
  }

  /** Each field is two {@link #element}s, its name and value, and a {@link #fieldDeadline}. */
  public void beginHash(long fields, boolean anyDeadline) {
    timedFields = anyDeadline;
    if (anyDeadline) {
      version = Rdb.VALKEY_VERSION;
    }
    begin(anyDeadline ? Rdb.VALKEY_HASH_WITH_DEADLINES : Rdb.HASH, fields);
  }

  public StreamWriter beginStream() {
    version = Math.max(version, Rdb.SHARED_VERSION);
    begin(Rdb.STREAM_3);
    return new StreamWriter(out);
  }

  public void element(byte[] array, int offset, int length) {
    out.writeString(array, offset, length);
  }

  public void score(double score) {
    out.writeLong(Double.doubleToRawLongBits(score));
  }

  public void fieldDeadline(long deadlineMillis) {
    if (timedFields) {
      out.writeLong(deadlineMillis);
    }
  }

  private void begin(int type, long parts) {
    begin(type);
    out.writeNumber(parts);
  }

  private void begin(int type) {
    out.writeByte(type);
    if (keyLength >= 0) {
      out.writeString(key, keyOffset, keyLength);
      keyLength = -1;
    }
  }
}
