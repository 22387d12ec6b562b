package dev.mayfly.server.stream;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.stream.Entries;
import dev.mayfly.engine.stream.Group;
import dev.mayfly.engine.stream.Pending;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.blocking.Blocking;
import dev.mayfly.server.blocking.Timeouts;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Reply;

/** One thread's XREAD or XREADGROUP, from its options to its reply or its wait. */
final class ReadCommand {
  private static final Local<ReadCommand> LOCAL = new Local<>(_ -> new ReadCommand());
  private static final String OPTIONS = "[COUNT count] [BLOCK milliseconds] ";
  private static final String STREAMS = "STREAMS key [key ...] id [id ...]";
  private static final KeySpec GROUPED_KEYS = KeySpec.halfAfter("STREAMS", 4, "RO access");
  private static final long NO_BLOCK = -1;

  private final StreamId firstId = new StreamId();
  private boolean grouped;
  private int groupAt;
  private int firstKey;
  private int keys;
  private long limit;
  private long deadlineMillis;
  private boolean acknowledges;

  static void declare(CommandTable.Declarer streams) {
    streams
        .add(
            "xread",
            -4,
            OPTIONS + STREAMS,
            "Returns entries after given IDs, or waits for some.",
            call -> call.local(LOCAL).run(call, false))
        .flags(Flag.READONLY, Flag.BLOCKING)
        .keys(KeySpec.halfAfter("STREAMS", 1, "RO access"));
    streams
        .add(
            "xreadgroup",
            -7,
            "GROUP group consumer " + OPTIONS + "[NOACK] " + STREAMS,
            "Returns a consumer's new or pending entries, or waits for new ones.",
            call -> call.local(LOCAL).run(call, true))
        .flags(Flag.WRITE, Flag.BLOCKING)
        .keys(GROUPED_KEYS);
  }

  private void run(Call call, boolean grouped) {
    this.grouped = grouped;
    readOptions(call);
    Streams streams = Streams.of(call);
    Key key = check(call, streams, firstKey);
    for (int at = firstKey + 1; at < firstKey + keys; at++) {
      check(call, streams, at);
    }
    long mark = call.reply().open();
    int answered = 0;
    for (int at = firstKey; at < firstKey + keys; at++) {
      key = keys == 1 ? key : call.open(at, Intent.INSPECT);
      Slice id = call.arg(at + keys);
      if (grouped ? readForGroup(call, streams, key, id) : read(call, streams, key, id)) {
        answered++;
      }
    }
    if (answered > 0) {
      call.reply()
          .close(mark, call.reply().isResp3() ? Reply.Shape.MAP : Reply.Shape.ARRAY, answered);
    } else if (deadlineMillis == NO_BLOCK) {
      call.reply().nilArray();
    } else {
      Blocking.await(
          call,
          withFixedIds(call, streams),
          Kind.STREAM,
          grouped,
          firstKey,
          firstKey + keys,
          deadlineMillis);
    }
  }

  private void readOptions(Call call) {
    groupAt = 0;
    firstKey = 0;
    limit = Long.MAX_VALUE;
    deadlineMillis = NO_BLOCK;
    acknowledges = true;
    for (int at = 1; at < call.argc() && firstKey == 0; ) {
      at += readOption(call, at);
    }
    if (firstKey == 0) {
      throw CommandError.syntax();
    }
    if (grouped && groupAt == 0) {
      throw CommandError.of("Missing GROUP option for XREADGROUP");
    }
    // A group or consumer that is called STREAMS, in an unusual place, misleads the key search.
    if (grouped && GROUPED_KEYS.first(call.args()) != firstKey) {
      throw CommandError.syntax();
    }
  }

  /** Returns how many words the option has. */
  private int readOption(Call call, int at) {
    Slice option = call.arg(at);
    int following = call.argc() - at - 1;
    if (following > 0 && option.is("BLOCK")) {
      deadlineMillis = Timeouts.deadlineFromMillis(call, at + 1);
      return 2;
    }
    if (following > 0 && option.is("COUNT")) {
      long count = call.longArg(at + 1);
      limit = count > 0 ? count : Long.MAX_VALUE;
      return 2;
    }
    if (following > 0 && option.is("STREAMS")) {
      if (following % 2 != 0) {
        throw CommandError.of(
            "Unbalanced '%s' list of streams: for each stream key an ID or '%s' must be specified."
                .formatted(call.command().name(), grouped ? ">" : "$"));
      }
      firstKey = at + 1;
      keys = following / 2;
      return 1;
    }
    if (following > 1 && option.is("GROUP")) {
      requireGrouped("GROUP");
      groupAt = at + 1;
      return 3;
    }
    if (option.is("NOACK")) {
      requireGrouped("NOACK");
      acknowledges = false;
      return 1;
    }
    throw CommandError.syntax();
  }

  private void requireGrouped(String option) {
    if (!grouped) {
      throw CommandError.of(
          "The " + option + " option is only supported by XREADGROUP. You called XREAD instead.");
    }
  }

  /** Throws whatever error one key and its ID would cause, before anything is read. */
  private Key check(Call call, Streams streams, int at) {
    Key key = Call.require(call.open(at, grouped ? Intent.READ_WRITE : Intent.READ), Kind.STREAM);
    if (grouped) {
      streams.requireGroup(key, call.arg(groupAt), " in XREADGROUP with GROUP option");
    }
    Slice id = call.arg(at + keys);
    boolean relative = id.is("$") || id.is("+");
    if (relative && grouped) {
      throw CommandError.of(
          "The "
              + id
              + " ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by specifying a proper ID, or use the > ID to get new messages. The "
              + id
              + " ID would just return an empty result set.");
    }
    if (id.is(">") && !grouped) {
      throw CommandError.of(
          "The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.");
    }
    if (!relative && !id.is(">")) {
      Ids.exact(id, streams.id);
    }
    return key;
  }

  /** Replies with a stream's entries after an ID, and says whether there were any. */
  private boolean read(Call call, Streams streams, Key key, Slice id) {
    if (!key.exists() || id.is("$") || !streams.view(key).entries().last()) {
      return false;
    }
    StreamId last = streams.end.set(streams.stream().entries().id());
    if (id.is("+")) {
      streams.start.set(streams.stream().lastId());
    } else if (!Ids.exact(id, streams.start).increment()) {
      return false;
    }
    if (streams.start.isAfter(last)) {
      return false;
    }
    announce(call.reply(), key);
    streams.replyRange(call.reply(), limit, false);
    return true;
  }

  private boolean readForGroup(Call call, Streams streams, Key key, Slice id) {
    Group group = requireNonNull(streams.group(key, call.arg(groupAt)));
    int consumer = Streams.attend(call, key, group, call.arg(groupAt + 1));
    if (!id.is(">") && Ids.exact(id, streams.start).increment()) {
      announce(call.reply(), key);
      replyHistory(call, streams, group.pending(), consumer);
      return true;
    }
    StreamValue stream = streams.stream();
    if (!group.lastId().isBefore(stream.lastId())) {
      return false;
    }
    firstId.set(stream.firstId());
    streams.start.set(group.lastId()).increment();
    if (!stream.entries().ceiling(streams.start)) {
      return false;
    }
    announce(call.reply(), key);
    deliver(call, streams, key, group, consumer);
    return true;
  }

  /** Gives a consumer the entries from the cursor on. */
  private void deliver(Call call, Streams streams, Key key, Group group, int consumer) {
    Entries entries = streams.stream().entries();
    long mark = call.reply().open();
    long count = 0;
    do {
      streams.replyEntry(call.reply());
      StreamId id = entries.id();
      group.advanceTo(id, firstId);
      if (acknowledges) {
        group.pending().deliver(id, consumer, call.nowMillis(), 1);
        streams.pendingChanged(call, key, group);
      }
    } while (++count < limit && entries.next());
    call.reply().close(mark, Reply.Shape.ARRAY, count);
    if (acknowledges) {
      group.consumers().setActive(consumer, call.nowMillis());
    }
    streams.positionChanged(call, key, group);
  }

  private void replyHistory(Call call, Streams streams, Pending pending, int consumer) {
    Reply reply = call.reply();
    long mark = reply.open();
    long count = 0;
    boolean more = pending.ceiling(streams.start, consumer);
    for (; more && count < limit; more = pending.next(consumer), count++) {
      if (streams.stream().entries().find(pending.id())) {
        streams.replyEntry(reply);
        pending.redeliver(consumer, call.nowMillis(), pending.deliveries() + 1);
      } else {
        reply.array(2);
        reply.bulk(streams.text(pending.id()));
        reply.nilArray();
      }
    }
    reply.close(mark, Reply.Shape.ARRAY, count);
  }

  /** The arguments with each {@code $} as the ID that it means now, not after the wait. */
  private Args withFixedIds(Call call, Streams streams) {
    Args fixed = new Args();
    for (int at = 0; at < call.argc(); at++) {
      Slice word = call.arg(at);
      if (at >= firstKey + keys && word.is("$")) {
        Key key = call.open(at - keys, Intent.INSPECT);
        word = Slice.of(key.exists() ? streams.view(key).lastId().toString() : "0");
      }
      fixed.add(word);
    }
    return fixed;
  }

  private static void announce(Reply reply, Key key) {
    if (!reply.isResp3()) {
      reply.array(2);
    }
    reply.bulk(key.name());
  }
}
