package dev.mayfly.server.rdb;

import java.util.List;

/**
 * Receives one value, whatever its encoding: a string, or the parts of a collection in order. A
 * collection may turn out to have no part. Methods that return false found the part there already.
 */
public interface ValueVisitor {
  void string(Bytes value);

  void listElement(Bytes element);

  boolean setMember(Bytes member);

  boolean sortedSetMember(Bytes member, double score);

  /** {@code deadlineMillis} is absolute, or {@link Rdb#NONE}. */
  boolean hashField(Bytes field, Bytes value, long deadlineMillis);

  /** Entries come in rising order of their IDs. */
  void streamEntry(StreamState.Id id, List<byte[]> fieldsAndValues);

  /** Follows the entries, also where there are none. */
  void streamState(StreamState state);
}
