package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.stream.Consumers;
import dev.mayfly.engine.stream.Entries;
import dev.mayfly.engine.stream.Fields;
import dev.mayfly.engine.stream.Group;
import dev.mayfly.engine.stream.Pending;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.rdb.StreamState;
import dev.mayfly.server.rdb.StreamState.Consumer;
import dev.mayfly.server.rdb.StreamState.Delivery;
import dev.mayfly.server.rdb.StreamWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Carries streams between the engine and the RDB format. */
final class Streams {
  private Streams() {}

  static void write(Key key, StreamWriter writer) {
    StreamValue stream = new StreamValue(key.storage()).open(key);
    Entries entries = stream.entries();
    for (boolean more = entries.first(); more; more = entries.next()) {
      Fields fields = entries.fields();
      List<byte[]> words = new ArrayList<>();
      for (int left = fields.count(); left > 0; left--) {
        words.add(fields.nextName().toArray());
        words.add(fields.nextValue().toArray());
      }
      writer.entry(id(entries.id()), words);
    }
    List<StreamState.Group> groups = new ArrayList<>();
    stream.forEachGroup(group -> groups.add(describe(group)));
    writer.finish(
        new StreamState(
            id(stream.lastId()), id(stream.maxDeletedId()), stream.entriesAdded(), groups));
  }

  static void restore(StreamValue stream, StreamState state) {
    stream.setHistory(id(state.lastId()), id(state.maxDeletedId()), state.entriesAdded());
    for (StreamState.Group saved : state.groups()) {
      StreamId position = id(saved.lastDeliveredId());
      long entriesRead =
          saved.entriesRead() == StreamState.NOT_RECORDED
              ? stream.entriesUpTo(position, stream.firstId())
              : saved.entriesRead();
      Group group = stream.addGroup(Slice.of(saved.name()), position, entriesRead);
      for (Consumer consumer : saved.consumers()) {
        int owner = group.consumers().add(Slice.of(consumer.name()), consumer.seenMillis());
        group.consumers().setActive(owner, consumer.activeMillis());
        for (Delivery delivery : consumer.pending()) {
          group.pending().deliver(id(delivery.id()), owner, delivery.millis(), delivery.count());
        }
      }
    }
  }

  private static StreamState.Group describe(Group group) {
    Consumers consumers = group.consumers();
    Map<Integer, Consumer> byHandle = new LinkedHashMap<>();
    for (int handle : consumers.sorted()) {
      byte[] name = consumers.name(handle).toArray();
      byHandle.put(
          handle,
          new Consumer(
              name,
              consumers.seenMillis(handle),
              consumers.activeMillis(handle),
              new ArrayList<>()));
    }
    Pending pending = group.pending();
    for (boolean more = pending.ceiling(StreamId.of(0, 0), Pending.ANYONE);
        more;
        more = pending.next(Pending.ANYONE)) {
      Objects.requireNonNull(byHandle.get(pending.owner()))
          .pending()
          .add(new Delivery(id(pending.id()), pending.deliveredMillis(), pending.deliveries()));
    }
    return new StreamState.Group(
        group.name().toArray(),
        id(group.lastId()),
        group.entriesRead(),
        List.copyOf(byHandle.values()));
  }

  private static StreamState.Id id(StreamId id) {
    return new StreamState.Id(id.millis(), id.sequence());
  }

  private static StreamId id(StreamState.Id id) {
    return StreamId.of(id.millis(), id.sequence());
  }
}
