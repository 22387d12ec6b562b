package dev.mayfly.engine.string;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.ValueType;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Storage;

/** A string is its bytes, in the record or, when large, in a rope. */
public final class StringType implements ValueType {
  public static final StringType INSTANCE = new StringType();

  private static final int CHUNKS_PER_STEP = 256;

  /** Valkey calls a string "embstr" while key and value together are no longer than this. */
  private static final int MAX_EMBEDDED_BYTES = 113;

  private StringType() {}

  @Override
  public String encoding(Key key) {
    int length = key.bytes().length();
    if (length <= Decimal.MAX_LENGTH) {
      Slice text = new Slice().load(key.bytes());
      if (Decimal.isValid(text, Decimal.parse(text))) {
        return "int";
      }
    }
    return length + key.name().length() <= MAX_EMBEDDED_BYTES ? "embstr" : "raw";
  }

  @Override
  public long footprint(Storage storage, int head) {
    return storage.ropes.footprint(head);
  }

  @Override
  public int copy(Storage from, int head, Storage to) {
    return to.ropes.copyOf(from.ropes, head);
  }

  @Override
  public boolean freeSome(Storage storage, int head) {
    return storage.ropes.freeSome(head, CHUNKS_PER_STEP);
  }
}
