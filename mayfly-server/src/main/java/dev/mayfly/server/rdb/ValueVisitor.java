package dev.mayfly.server.rdb;

import java.util.List;

/**
 * Receives one value, whatever its encoding: a string, or the parts of a collection in order. A
 * collection may turn out to have no part.
 */
public interface ValueVisitor {
  /** A hint that may come first: a collection has at least so many parts. */
  default void expect(int parts) {}

  /** Something that only Redis keeps beside the value is left out or changed. */
  default void adapted(String notice) {}

  void string(Bytes value);

  void listElement(Bytes element);

  void setMember(Bytes member);

  void sortedSetMember(Bytes member, double score);

  /** {@code deadlineMillis} is absolute, or {@link Rdb#NONE}. */
  void hashField(Bytes field, Bytes value, long deadlineMillis);

  /** Entries come in rising order of their IDs. */
  void streamEntry(StreamState.Id id, List<byte[]> fieldsAndValues);

  /** Follows the entries, also where there are none. */
  void streamState(StreamState state);
}
