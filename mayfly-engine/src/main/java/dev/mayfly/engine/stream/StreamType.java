package dev.mayfly.engine.stream;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.ValueType;
import dev.mayfly.engine.record.Storage;

/** Measures, copies and frees streams. */
public final class StreamType implements ValueType {
  public static final StreamType INSTANCE = new StreamType();

  private StreamType() {}

  @Override
  public String encoding(Key key) {
    return "stream";
  }

  @Override
  public long footprint(Storage storage, int head) {
    return open(storage, head).footprint();
  }

  @Override
  public int copy(Storage from, int head, Storage to) {
    int copy = StreamValue.create(to.blocks);
    open(to, copy).copyFrom(open(from, head));
    return copy;
  }

  @Override
  public boolean freeSome(Storage storage, int head) {
    return open(storage, head).freeSome();
  }

  private static StreamValue open(Storage storage, int head) {
    return new StreamValue(storage).open(storage, head);
  }
}
