package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.list.End;
import dev.mayfly.engine.list.ListValue;
import dev.mayfly.engine.set.SetCursor;
import dev.mayfly.engine.stream.Fields;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.engine.string.Strings;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.rdb.Bytes;
import dev.mayfly.server.rdb.StreamState;
import dev.mayfly.server.rdb.ValueVisitor;
import java.util.List;

/** Builds decoded values in the store, one after another. Dead fields are left to expiry. */
class ValueBuilder implements ValueVisitor {
  /** The handle that each value is built in. */
  final Key key;

  private final Slice first = new Slice();
  private final Slice second = new Slice();
  private final Fields fields = new Fields();
  private final SortedSet sortedSet = new SortedSet();
  private final ListValue list;
  private final SetCursor set;
  private final HashCursor hash;
  private final StreamValue stream;
  private boolean begun;

  ValueBuilder(Accessor accessor) {
    key = accessor.newKey();
    list = new ListValue(key);
    set = new SetCursor(accessor);
    hash = new HashCursor(accessor);
    stream = new StreamValue(key.storage());
  }

  /** Called before a value's first part. After it, {@link #key} must be locked and missing. */
  void prepareKey() {}

  /** Ends a value, and says whether it had any part. */
  final boolean finish(long deadlineMillis) {
    boolean exists = begun;
    begun = false;
    if (exists) {
      key.setDeadline(deadlineMillis);
    }
    return exists;
  }

  @Override
  public void string(Bytes value) {
    begins();
    Strings.set(key, view(value, first), Key.NO_DEADLINE);
  }

  @Override
  public final void listElement(Bytes element) {
    (begins() ? list.open(key) : list).push(End.RIGHT, view(element, first));
  }

  @Override
  public final boolean setMember(Bytes member) {
    return (begins() ? set.open(key) : set).add(view(member, first));
  }

  @Override
  public final boolean sortedSetMember(Bytes member, double score) {
    return (begins() ? sortedSet.open(key) : sortedSet).put(view(member, first), score);
  }

  @Override
  public final boolean hashField(Bytes field, Bytes value, long deadlineMillis) {
    return (begins() ? hash.openStored(key) : hash)
        .put(view(field, first), view(value, second), deadlineMillis);
  }

  @Override
  public final void streamEntry(StreamState.Id id, List<byte[]> fieldsAndValues) {
    Streams.append(begins() ? stream.open(key) : stream, id, fieldsAndValues, fields);
  }

  @Override
  public final void streamState(StreamState state) {
    Streams.restore(begins() ? stream.open(key) : stream, state);
  }

  private boolean begins() {
    if (begun) {
      return false;
    }
    begun = true;
    prepareKey();
    return true;
  }

  private static Slice view(Bytes bytes, Slice into) {
    return into.set(bytes.array(), bytes.offset(), bytes.length());
  }
}
