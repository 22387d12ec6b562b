package dev.mayfly.server.rdb;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A run of stream entries in one listpack. IDs are distances from the node's first ID, and an entry
 * with the node's own field names leaves them out.
 *
 * <pre>
 * node:  live entries | deleted entries | field count | field... | 0 | entry...
 * entry: flags | millis | sequence | value... or (field count | field, value...) | element count
 * </pre>
 */
final class StreamNode {
  private static final int DELETED = 1;
  private static final int SAME_FIELDS = 2;
  private static final int MOST_ENTRIES = 100;
  private static final int FULL_BYTES = 4096;

  private final StreamState.Id firstId;
  private final List<byte[]> fields = new ArrayList<>();
  private final Listpack.Builder entries = new Listpack.Builder();
  private int count;

  StreamNode(StreamState.Id firstId, List<byte[]> firstEntry) {
    this.firstId = firstId;
    for (int i = 0; i < firstEntry.size(); i += 2) {
      fields.add(firstEntry.get(i));
    }
  }

  StreamState.Id firstId() {
    return firstId;
  }

  boolean isFull() {
    return count == MOST_ENTRIES || entries.size() >= FULL_BYTES;
  }

  void add(StreamState.Id id, List<byte[]> fieldsAndValues) {
    int pairs = fieldsAndValues.size() / 2;
    boolean same = pairs == fields.size();
    for (int i = 0; same && i < pairs; i++) {
      same = Arrays.equals(fields.get(i), fieldsAndValues.get(2 * i));
    }
    entries.add(same ? SAME_FIELDS : 0);
    entries.add(id.millis() - firstId.millis());
    entries.add(id.sequence() - firstId.sequence());
    if (!same) {
      entries.add(pairs);
    }
    for (int i = same ? 1 : 0; i < fieldsAndValues.size(); i += same ? 2 : 1) {
      entries.add(fieldsAndValues.get(i));
    }
    entries.add(same ? 3L + pairs : 4L + 2L * pairs);
    count++;
  }

  byte[] pack() {
    Listpack.Builder node = new Listpack.Builder();
    node.add(count);
    node.add(0);
    node.add(fields.size());
    fields.forEach(node::add);
    node.add(0);
    node.addAll(entries);
    return node.build();
  }

  /** Passes on the entries that are not deleted. */
  static void unpack(
      StreamState.Id firstId, Listpack node, BiConsumer<StreamState.Id, List<byte[]>> live)
      throws DamagedDataException {
    long count = node.requireNumber() + node.requireNumber();
    List<byte[]> fields = strings(node, node.requireNumber());
    node.check(node.requireNumber() == 0, "has a stream node with a wrong header");
    for (; count > 0; count--) {
      long flags = node.requireNumber();
      long millis = firstId.millis() + node.requireNumber();
      StreamState.Id id = new StreamState.Id(millis, firstId.sequence() + node.requireNumber());
      List<byte[]> entry =
          (flags & SAME_FIELDS) != 0
              ? interleave(fields, strings(node, fields.size()))
              : strings(node, 2 * node.requireNumber());
      node.check(!entry.isEmpty(), "has a stream entry with no field");
      node.requireNumber();
      if ((flags & DELETED) == 0) {
        live.accept(id, entry);
      }
    }
    node.check(!node.next(new Bytes()), "has more stream entries than it declares");
  }

  private static List<byte[]> strings(Listpack node, long count) throws DamagedDataException {
    List<byte[]> strings = new ArrayList<>();
    Bytes string = new Bytes();
    while (strings.size() < count) {
      node.require(string);
      strings.add(string.copy());
    }
    return strings;
  }

  private static List<byte[]> interleave(List<byte[]> fields, List<byte[]> values) {
    List<byte[]> both = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      both.add(fields.get(i));
      both.add(values.get(i));
    }
    return both;
  }
}
