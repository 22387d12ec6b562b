package dev.mayfly.server.snapshot;

import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.rdb.Bytes;
import dev.mayfly.server.rdb.StreamState;
import dev.mayfly.server.rdb.ValueVisitor;
import dev.mayfly.server.snapshot.ValueBatch.Run;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lays decoded values out in {@link ValueBatch}es, and cuts only large ones. */
final class Batcher implements ValueVisitor {
  private static final byte[] NO_BYTES = {};

  /** What was said of values that could not be taken over exactly. */
  final Set<String> notices = new HashSet<>();

  private final UnaryOperator<ValueBatch> exchange;
  private ValueBatch batch = new ValueBatch();
  private @Nullable Run run;
  private Bytes name = new Bytes();
  private int database;
  private long deadlineMillis;
  private long offset;
  private int expectedParts;

  /** {@code exchange} takes each full batch, and gives an empty one. */
  Batcher(UnaryOperator<ValueBatch> exchange) {
    this.exchange = exchange;
  }

  /** The parts that follow are of this key, whose name must stay as it is until the last. */
  Batcher begin(int database, Bytes name, long deadlineMillis, long offset) {
    this.database = database;
    this.name = name;
    this.deadlineMillis = deadlineMillis;
    this.offset = offset;
    expectedParts = 0;
    run = null;
    return this;
  }

  /** Follows a key's last part, so that a large value does not wait on the heap for the next. */
  void end() {
    if (batch.isFull(1)) {
      flush();
    }
  }

  void flush() {
    batch = exchange.apply(batch);
  }

  @Override
  public void expect(int parts) {
    expectedParts = parts;
  }

  @Override
  public void adapted(String notice) {
    notices.add(notice);
  }

  @Override
  public void string(Bytes value) {
    beginPart(Kind.STRING);
    add(value, 0);
  }

  @Override
  public void listElement(Bytes element) {
    beginPart(Kind.LIST);
    add(element, 0);
  }

  @Override
  public void setMember(Bytes member) {
    beginPart(Kind.SET);
    add(member, 0);
  }

  @Override
  public void sortedSetMember(Bytes member, double score) {
    beginPart(Kind.ZSET);
    add(member, Double.doubleToRawLongBits(score));
  }

  @Override
  public void hashField(Bytes field, Bytes value, long deadlineMillis) {
    beginPart(Kind.HASH);
    add(field, deadlineMillis);
    add(value, 0);
  }

  @Override
  public void streamEntry(StreamState.Id id, List<byte[]> fieldsAndValues) {
    beginPart(Kind.STREAM);
    batch.add(NO_BYTES, 0, 0, fieldsAndValues.size());
    for (int i = 0; i < fieldsAndValues.size(); i++) {
      byte[] word = fieldsAndValues.get(i);
      batch.add(word, 0, word.length, i == 0 ? id.millis() : id.sequence());
    }
  }

  @Override
  public void streamState(StreamState state) {
    beginPart(Kind.STREAM).streamState = state;
  }

  private Run beginPart(Kind kind) {
    boolean continues = run != null;
    if (run != null) {
      if (!batch.isFull(2)) {
        return run;
      }
      flush();
    }
    Run next = batch.addRun();
    next.kind = kind;
    next.database = database;
    next.continues = continues;
    next.expectedParts = expectedParts;
    next.offset = offset;
    add(name, deadlineMillis);
    run = next;
    return next;
  }

  private void add(Bytes word, long number) {
    batch.add(word.array(), word.offset(), word.length(), number);
  }
}
