package dev.mayfly.server.rdb;

import java.util.List;

/** All that a stream holds beside its entries. */
public record StreamState(Id lastId, Id maxDeletedId, long entriesAdded, List<Group> groups) {
  /** The count of entries read, in a format from before there was one. */
  public static final long NOT_RECORDED = Long.MIN_VALUE;

  /** Both halves are unsigned. */
  public record Id(long millis, long sequence) implements Comparable<Id> {
    public static final Id ZERO = new Id(0, 0);

    @Override
    public int compareTo(Id other) {
      int order = Long.compareUnsigned(millis, other.millis);
      return order != 0 ? order : Long.compareUnsigned(sequence, other.sequence);
    }
  }

  /** {@code entriesRead} is -1 where it is unknown. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Group(
      byte[] name, Id lastDeliveredId, long entriesRead, List<Consumer> consumers) {}

  /** {@code pending} is in rising order of IDs. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Consumer(byte[] name, long seenMillis, long activeMillis, List<Delivery> pending) {}

  public record Delivery(Id id, long millis, long count) {}
}
