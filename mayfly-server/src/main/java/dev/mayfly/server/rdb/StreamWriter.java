package dev.mayfly.server.rdb;

import dev.mayfly.server.rdb.StreamState.Consumer;
import dev.mayfly.server.rdb.StreamState.Delivery;
import dev.mayfly.server.rdb.StreamState.Group;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes one stream. It holds the packed entries until the end, because their count leads. */
public final class StreamWriter {
  private final RdbOutput out;
  private final List<StreamState.Id> firstIds = new ArrayList<>();
  private final List<byte[]> fullNodes = new ArrayList<>();
  private @Nullable StreamNode node;
  private long length;

  StreamWriter(RdbOutput out) {
    this.out = out;
  }

  public void entry(StreamState.Id id, List<byte[]> fieldsAndValues) {
    if (node == null || node.isFull()) {
      packNode();
      node = new StreamNode(id, fieldsAndValues);
    }
    node.add(id, fieldsAndValues);
    length++;
  }

  public void finish(StreamState state) {
    packNode();
    out.writeNumber(fullNodes.size());
    for (int i = 0; i < fullNodes.size(); i++) {
      out.writeString(raw(firstIds.get(i)));
      out.writeString(fullNodes.get(i));
    }
    out.writeNumber(length);
    writeId(state.lastId());
    writeId(firstIds.isEmpty() ? StreamState.Id.ZERO : firstIds.getFirst());
    writeId(state.maxDeletedId());
    out.writeNumber(state.entriesAdded());
    out.writeNumber(state.groups().size());
    state.groups().forEach(this::writeGroup);
  }

  private void packNode() {
    if (node != null) {
      firstIds.add(node.firstId());
      fullNodes.add(node.pack());
    }
  }

  private void writeGroup(Group group) {
    out.writeString(group.name());
    writeId(group.lastDeliveredId());
    out.writeNumber(group.entriesRead());
    List<Delivery> pending =
        group.consumers().stream()
            .flatMap(consumer -> consumer.pending().stream())
            .sorted(Comparator.comparing(Delivery::id))
            .toList();
    out.writeNumber(pending.size());
    for (Delivery delivery : pending) {
      out.writeRaw(raw(delivery.id()));
      out.writeLong(delivery.millis());
      out.writeNumber(delivery.count());
    }
    out.writeNumber(group.consumers().size());
    for (Consumer consumer : group.consumers()) {
      out.writeString(consumer.name());
      out.writeLong(consumer.seenMillis());
      out.writeLong(consumer.activeMillis());
      out.writeNumber(consumer.pending().size());
      consumer.pending().forEach(delivery -> out.writeRaw(raw(delivery.id())));
    }
  }

  private void writeId(StreamState.Id id) {
    out.writeNumber(id.millis());
    out.writeNumber(id.sequence());
  }

  private static byte[] raw(StreamState.Id id) {
    return ByteBuffer.allocate(2 * Long.BYTES).putLong(id.millis()).putLong(id.sequence()).array();
  }
}
