package dev.mayfly.server.stream;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.stream.Entries;
import dev.mayfly.engine.stream.Fields;
import dev.mayfly.engine.stream.Group;
import dev.mayfly.engine.stream.Pending;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Reply;
import org.jspecify.annotations.Nullable;

/** What one thread's stream commands share: a view, IDs to work with, and the forms of replies. */
final class Streams {
  private static final Local<Streams> LOCAL = new Local<>(Streams::new);
  private static final Event CREATE_CONSUMER = new Event('t', "xgroup-createconsumer");

  final StreamId id = new StreamId();
  final StreamId start = new StreamId();
  final StreamId end = new StreamId();
  final Fields fields = new Fields();
  final Trim trim = new Trim();
  private final StreamValue view;
  private final Ids ids = new Ids();

  private Streams(Dispatcher dispatcher) {
    view = new StreamValue(dispatcher.accessor().store().shard(0).storage);
  }

  static Streams of(Call call) {
    return call.local(LOCAL);
  }

  /** The thread's one view, on a key. That creates the stream if there is none. */
  StreamValue view(Key key) {
    return view.open(key);
  }

  /** The stream that is in view. */
  StreamValue stream() {
    return view;
  }

  /** A group of the stream at a key, or null if either is missing. */
  @Nullable Group group(Key key, Slice name) {
    return key.exists() ? view(key).group(name) : null;
  }

  Group requireGroup(Key key, Slice name, String errorSuffix) {
    Group group = group(key, name);
    if (group == null) {
      throw new CommandError(
          "NOGROUP No such key '"
              + key.name()
              + "' or consumer group '"
              + name
              + "'"
              + errorSuffix);
    }
    return group;
  }

  /** Finds or creates a consumer that is asking for entries. */
  static int attend(Call call, Key key, Group group, Slice name) {
    int consumer = group.consumers().find(name);
    if (consumer == 0) {
      return addConsumer(call, key, group, name);
    }
    group.consumers().setSeen(consumer, call.nowMillis());
    return consumer;
  }

  static int addConsumer(Call call, Key key, Group group, Slice name) {
    groupChanged(call);
    call.dispatcher().changes().noticed(key, CREATE_CONSUMER);
    if (call.logs()) {
      call.effect("XGROUP").add("CREATECONSUMER").add(key.name()).add(group.name()).add(name);
    }
    return group.consumers().add(name, call.nowMillis());
  }

  /** A change to a group is saved and logged, but disturbs nobody who watches or caches the key. */
  static void groupChanged(Call call) {
    call.markForLog();
    call.dispatcher().tally().changes++;
  }

  /** Notes a change to the pending entry at the group's cursor, or that it is about to go. */
  void pendingChanged(Call call, Key key, Group group) {
    groupChanged(call);
    if (call.logs()) {
      Pending pending = group.pending();
      call.effect("XCLAIM")
          .add(key.name())
          .add(group.name())
          .add(group.consumers().name(pending.owner()))
          .add(0)
          .add(text(pending.id()))
          .add("TIME")
          .add(pending.deliveredMillis())
          .add("RETRYCOUNT")
          .add(pending.deliveries())
          .add("FORCE")
          .add("JUSTID")
          .add("LASTID")
          .add(text(group.lastId()));
    }
  }

  /** Notes that a group's last ID has moved. */
  void positionChanged(Call call, Key key, Group group) {
    groupChanged(call);
    if (call.logs()) {
      call.effect("XGROUP")
          .add("SETID")
          .add(key.name())
          .add(group.name())
          .add(text(group.lastId()))
          .add("ENTRIESREAD")
          .add(group.entriesRead());
    }
  }

  /** The text of an ID, in a slice that the next call reuses. */
  Slice text(StreamId id) {
    return ids.text(id);
  }

  /** Replies with the entry at the cursor of the stream in view. */
  void replyEntry(Reply reply) {
    reply.array(2);
    reply.bulk(text(view.entries().id()));
    Fields content = view.entries().fields();
    int count = content.count();
    reply.array(2L * count);
    for (int i = 0; i < count; i++) {
      reply.bulk(content.nextName());
      reply.bulk(content.nextValue());
    }
  }

  /** Replies with up to {@code limit} entries from {@link #start} to {@link #end}. */
  void replyRange(Reply reply, long limit, boolean backwards) {
    Entries entries = view.entries();
    long mark = reply.open();
    long count = 0;
    boolean more = backwards ? entries.floor(end) : entries.ceiling(start);
    while (more && (backwards ? !entries.id().isBefore(start) : !entries.id().isAfter(end))) {
      replyEntry(reply);
      more =
          ++count < limit
              && !reply.isAbandoned()
              && (backwards ? entries.previous() : entries.next());
    }
    reply.close(mark, Reply.Shape.ARRAY, count);
  }
}
