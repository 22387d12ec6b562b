package dev.mayfly.server.snapshot;

import dev.mayfly.server.rdb.Bytes;
import dev.mayfly.server.rdb.StreamState;
import dev.mayfly.server.rdb.ValueVisitor;
import java.util.List;

/** About how much memory a value will take, which a compressed payload does not show. */
final class ValueSize implements ValueVisitor {
  private static final int BYTES_PER_ELEMENT = 4;
  private static final int BYTES_PER_MEMBER = 24;

  long bytes;

  @Override
  public void string(Bytes value) {
    bytes += value.length();
  }

  @Override
  public void listElement(Bytes element) {
    bytes += element.length() + BYTES_PER_ELEMENT;
  }

  @Override
  public void setMember(Bytes member) {
    bytes += member.length() + BYTES_PER_MEMBER;
  }

  @Override
  public void sortedSetMember(Bytes member, double score) {
    bytes += BYTES_PER_MEMBER;
    setMember(member);
  }

  @Override
  public void hashField(Bytes field, Bytes value, long deadlineMillis) {
    string(value);
    setMember(field);
  }

  @Override
  public void streamEntry(StreamState.Id id, List<byte[]> fieldsAndValues) {
    fieldsAndValues.forEach(word -> bytes += word.length + BYTES_PER_ELEMENT);
  }

  /** Groups take about as much as they do in the payload. */
  @Override
  public void streamState(StreamState state) {}
}
