package dev.mayfly.server.rdb;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes again what it is given to read, so that a real server can judge both directions. */
final class Transcriber implements RdbVisitor, ValueVisitor {
  private final RecordWriter writer;
  private final List<Runnable> parts = new ArrayList<>();

  private Consumer<Integer> begin;
  private boolean timed;
  private StreamWriter stream;

  Transcriber(RecordWriter writer) {
    this.writer = writer;
  }

  @Override
  public void property(String name, String value) {}

  @Override
  public void function(byte[] librarySource) {
    writer.function(librarySource);
  }

  @Override
  public void database(long index) {
    writer.database((int) index);
  }

  @Override
  public void databaseSize(long keys) {}

  @Override
  public ValueVisitor beginKey(Bytes key, long deadlineMillis) {
    writer.key(key.copy(), 0, key.length(), deadlineMillis);
    return this;
  }

  @Override
  public void endKey() {
    if (!parts.isEmpty()) {
      begin.accept(parts.size());
      parts.forEach(Runnable::run);
    }
    parts.clear();

    timed = false;
    stream = null;
  }

  @Override
  public void string(Bytes value) {
    add(_ -> writer.beginString(), value, () -> {});
  }

  @Override
  public void listElement(Bytes element) {
    add(writer::beginList, element, () -> {});
  }

  @Override
  public void setMember(Bytes member) {
    add(writer::beginSet, member, () -> {});
  }

  @Override
  public void sortedSetMember(Bytes member, double score) {
    add(writer::beginSortedSet, member, () -> writer.score(score));
  }

  @Override
  public void hashField(Bytes field, Bytes value, long deadlineMillis) {
    byte[] copy = value.copy();
    timed |= deadlineMillis != Rdb.NONE;
    add(
        count -> writer.beginHash(count, timed),
        field,
        () -> {
          writer.element(copy, 0, copy.length);
          writer.fieldDeadline(deadlineMillis);
        });
  }

  @Override
  public void streamEntry(StreamState.Id id, List<byte[]> fieldsAndValues) {
    stream().entry(id, fieldsAndValues);
  }

  @Override
  public void streamState(StreamState state) {
    stream().finish(state);
  }

  private StreamWriter stream() {
    if (stream == null) {
      stream = writer.beginStream();
    }
    return stream;
  }

  private void add(Consumer<Integer> begin, Bytes element, Runnable rest) {
    this.begin = begin;
    byte[] copy = element.copy();
    parts.add(
        () -> {
          writer.element(copy, 0, copy.length);
          rest.run();
        });
  }
}
