package dev.mayfly.server.rdb;

import dev.mayfly.server.rdb.StreamState.Consumer;
import dev.mayfly.server.rdb.StreamState.Delivery;
import dev.mayfly.server.rdb.StreamState.Group;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Decodes one stream. Each of its five encodings adds something to the one before. */
final class StreamReader {
  private static final int RAW_ID_BYTES = 16;
  private static final byte[] NOBODY = {};

  private final RdbInput in;
  private final int type;
  private final ValueVisitor visitor;
  private final Bytes bytes = new Bytes();
  private StreamState.Id newestId = StreamState.Id.ZERO;
  private long length;
  private boolean ordered = true;

  StreamReader(RdbInput in, int type, ValueVisitor visitor) {
    this.in = in;
    this.type = type;
    this.visitor = visitor;
  }

  void read() throws IOException {
    Listpack node = new Listpack(in);
    for (long left = in.readCount(); left > 0; left--) {
      in.viewString(bytes);
      StreamState.Id firstId = rawId();
      in.viewString(bytes);
      node.open(bytes);
      StreamNode.unpack(firstId, node, this::addEntry);
      check(ordered, "has entries out of order");
    }
    check(in.readCount() == length, "declares a wrong length");
    StreamState.Id lastId = readId();
    check(lastId.compareTo(newestId) >= 0, "has an entry after its last ID");
    StreamState.Id maxDeletedId = StreamState.Id.ZERO;
    long entriesAdded = length;
    if (type >= Rdb.STREAM_2) {
      readId(); // The first entry's, which is known by now.
      maxDeletedId = readId();
      entriesAdded = in.readCount();
    }
    SortedMap<byte[], Group> groups = new TreeMap<>(Arrays::compareUnsigned);
    for (long left = in.readCount(); left > 0; left--) {
      Group group = readGroup();
      check(groups.put(group.name(), group) == null, "has the same group twice");
    }
    if (type >= Rdb.REDIS_STREAM_4) {
      skipIdempotencyRecords();
    }
    visitor.streamState(
        new StreamState(lastId, maxDeletedId, entriesAdded, List.copyOf(groups.values())));
  }

  private void addEntry(StreamState.Id id, List<byte[]> fieldsAndValues) {
    ordered &= id.compareTo(newestId) > 0;
    if (ordered) {
      visitor.streamEntry(id, fieldsAndValues);
      newestId = id;
      length++;
    }
  }

  private Group readGroup() throws IOException {
    byte[] name = readName();
    StreamState.Id lastDeliveredId = readId();
    long entriesRead = type >= Rdb.STREAM_2 ? in.readNumber() : StreamState.NOT_RECORDED;
    Map<StreamState.Id, Delivery> unowned = new HashMap<>();
    for (long left = in.readCount(); left > 0; left--) {
      Delivery delivery = new Delivery(readRawId(), in.readLong(), in.readNumber());
      check(unowned.put(delivery.id(), delivery) == null, "has the same pending entry twice");
    }
    SortedMap<byte[], Consumer> consumers = new TreeMap<>(Arrays::compareUnsigned);
    for (long left = in.readCount(); left > 0; left--) {
      byte[] consumerName = readName();
      long seenMillis = in.readLong();
      long activeMillis = type >= Rdb.STREAM_3 ? in.readLong() : seenMillis;
      Consumer consumer = new Consumer(consumerName, seenMillis, activeMillis, claim(unowned));
      check(consumers.put(consumerName, consumer) == null, "has the same consumer twice");
    }
    // Redis's XNACK leaves entries pending for nobody. Here they go to a consumer with no name.
    List<Delivery> released = type >= Rdb.REDIS_STREAM_5 ? claim(unowned) : List.of();
    if (!released.isEmpty()) {
      visitor.adapted("entries released by XNACK now belong to a consumer with an empty name");
      Consumer nobody =
          consumers.computeIfAbsent(NOBODY, _ -> new Consumer(NOBODY, 0, -1, new ArrayList<>()));
      nobody.pending().addAll(released);
      nobody.pending().sort(Comparator.comparing(Delivery::id));
    }
    check(unowned.isEmpty(), "has a pending entry that no consumer owns");
    return new Group(name, lastDeliveredId, entriesRead, List.copyOf(consumers.values()));
  }

  private List<Delivery> claim(Map<StreamState.Id, Delivery> unowned) throws IOException {
    List<Delivery> pending = new ArrayList<>();
    for (long left = in.readCount(); left > 0; left--) {
      Delivery delivery = unowned.remove(readRawId());
      if (delivery == null) {
        throw in.damage("a stream has a consumer with an entry that is not pending");
      }
      pending.add(delivery);
    }
    pending.sort(Comparator.comparing(Delivery::id));
    return pending;
  }

  /** These short-lived records serve only XADD IDMP, which Valkey and Mayfly do not have. */
  private void skipIdempotencyRecords() throws IOException {
    in.readNumber(); // How long they are kept.
    in.readNumber(); // How many are kept.
    for (long producers = in.readCount(); producers > 0; producers--) {
      visitor.adapted("the records of XADD IDMP were dropped, but all entries were kept");
      in.viewString(bytes);
      for (long records = in.readCount(); records > 0; records--) {
        in.viewString(bytes);
        readId();
      }
    }
    in.readNumber(); // How many were added.
    in.readNumber(); // How many were repeats.
  }

  private byte[] readName() throws IOException {
    in.viewString(bytes);
    return bytes.copy();
  }

  private StreamState.Id readId() throws IOException {
    return new StreamState.Id(in.readNumber(), in.readNumber());
  }

  private StreamState.Id readRawId() throws IOException {
    in.viewRaw(bytes, RAW_ID_BYTES);
    return rawId();
  }

  private StreamState.Id rawId() throws DamagedDataException {
    check(bytes.length() == RAW_ID_BYTES, "has an ID of the wrong size");
    ByteBuffer id = ByteBuffer.wrap(bytes.array(), bytes.offset(), RAW_ID_BYTES);
    return new StreamState.Id(id.getLong(), id.getLong());
  }

  private void check(boolean holds, String otherwise) throws DamagedDataException {
    if (!holds) {
      throw in.damage("a stream " + otherwise);
    }
  }
}
