package dev.mayfly.server.stream;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.stream.Consumers;
import dev.mayfly.engine.stream.Group;
import dev.mayfly.engine.stream.Pending;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.resp.Reply;

/** One run of XINFO. */
final class InfoCommands {
  private static final KeySpec KEY = KeySpec.at(2, "RO access");
  private static final int DEFAULT_COUNT = 10;

  private final Call call;
  private final Reply reply;
  private final Streams streams;
  private final Key key;
  private final StreamValue stream;

  private InfoCommands(Call call) {
    this.call = call;
    this.reply = call.reply();
    this.streams = Streams.of(call);
    this.key = call.read(2, Kind.STREAM);
    if (!key.exists()) {
      throw CommandError.noSuchKey();
    }
    this.stream = streams.view(key);
  }

  static void declare(CommandTable.Declarer streams) {
    streams.container("xinfo", "Describes streams.");
    streams
        .add(
            "xinfo|stream",
            -3,
            "key [FULL [COUNT count]]",
            "Describes a stream.",
            call -> new InfoCommands(call).describeStream())
        .flags(Flag.READONLY)
        .keys(KEY);
    streams
        .add(
            "xinfo|groups",
            3,
            "key",
            "Describes a stream's consumer groups.",
            call -> new InfoCommands(call).describeGroups())
        .flags(Flag.READONLY)
        .keys(KEY);
    streams
        .add(
            "xinfo|consumers",
            4,
            "key group",
            "Describes a group's consumers.",
            call -> new InfoCommands(call).describeConsumers())
        .flags(Flag.READONLY)
        .keys(KEY);
  }

  private void describeStream() {
    boolean full = call.argc() > 3;
    long limit = full ? readFullOptions() : 0;
    reply.map(full ? 9 : 10);
    field("length", stream.length());
    field("radix-tree-keys", stream.entries().nodes());
    field("radix-tree-nodes", stream.entries().nodes() + 1);
    field("last-generated-id", stream.lastId());
    field("max-deleted-entry-id", stream.maxDeletedId());
    field("entries-added", stream.entriesAdded());
    field("recorded-first-entry-id", stream.firstId());
    if (full) {
      reply.bulk("entries");
      streams.start.setLeast();
      streams.end.setGreatest();
      streams.replyRange(reply, limit, false);
      reply.bulk("groups");
      reply.array(stream.groupCount());
      stream.forEachGroup(group -> describeFully(group, limit));
    } else {
      field("groups", stream.groupCount());
      entryField("first-entry", stream.entries().first());
      entryField("last-entry", stream.entries().last());
    }
  }

  /** Returns the most entries to show in each list. */
  private long readFullOptions() {
    boolean counted = call.argc() == 6 && call.arg(4).is("COUNT");
    if (!call.arg(3).is("FULL") || (call.argc() != 4 && !counted)) {
      throw CommandError.subcommandSyntax(call);
    }
    long count = counted ? call.longArg(5) : DEFAULT_COUNT;
    return count == 0 ? Long.MAX_VALUE : count < 0 ? DEFAULT_COUNT : count;
  }

  private void describeFully(Group group, long limit) {
    reply.map(7);
    field("name", group.name());
    describePosition(group);
    describePending(group, Pending.ANYONE, group.pending().size(), limit);
    Consumers consumers = group.consumers();
    reply.bulk("consumers");
    reply.array(consumers.size());
    for (int consumer : consumers.sorted()) {
      reply.map(5);
      field("name", consumers.name(consumer));
      field("seen-time", consumers.seenMillis(consumer));
      field("active-time", consumers.activeMillis(consumer));
      describePending(group, consumer, consumers.pendingCount(consumer), limit);
    }
  }

  private void describePending(Group group, int owner, long size, long limit) {
    field("pel-count", size);
    reply.bulk("pending");
    reply.array(Math.min(size, limit));
    Pending pending = group.pending();
    pending.ceiling(streams.start.setLeast(), owner);
    for (long left = Math.min(size, limit); left > 0; left--) {
      reply.array(owner == Pending.ANYONE ? 4 : 3);
      reply.bulk(streams.text(pending.id()));
      if (owner == Pending.ANYONE) {
        reply.bulk(group.consumers().name(pending.owner()));
      }
      reply.integer(pending.deliveredMillis());
      reply.integer(pending.deliveries());
      pending.next(owner);
    }
  }

  private void describeGroups() {
    reply.array(stream.groupCount());
    stream.forEachGroup(
        group -> {
          reply.map(6);
          field("name", group.name());
          field("consumers", group.consumers().size());
          field("pending", group.pending().size());
          describePosition(group);
        });
  }

  private void describePosition(Group group) {
    field("last-delivered-id", group.lastId());
    countField("entries-read", group.entriesRead());
    reply.bulk("lag");
    group.lag().ifPresentOrElse(reply::integer, reply::nil);
  }

  private void describeConsumers() {
    Consumers consumers = GroupCommands.namedGroup(call, key).consumers();
    reply.array(consumers.size());
    for (int consumer : consumers.sorted()) {
      long activeMillis = consumers.activeMillis(consumer);
      reply.map(4);
      field("name", consumers.name(consumer));
      field("pending", consumers.pendingCount(consumer));
      field("idle", since(consumers.seenMillis(consumer)));
      field("inactive", activeMillis == Consumers.NEVER_ACTIVE ? -1 : since(activeMillis));
    }
  }

  private long since(long millis) {
    return Math.max(0, call.nowMillis() - millis);
  }

  private void entryField(String name, boolean atEntry) {
    reply.bulk(name);
    if (atEntry) {
      streams.replyEntry(reply);
    } else {
      reply.nil();
    }
  }

  private void countField(String name, long count) {
    reply.bulk(name);
    if (count == Group.UNKNOWN) {
      reply.nil();
    } else {
      reply.integer(count);
    }
  }

  private void field(String name, long number) {
    reply.bulk(name);
    reply.integer(number);
  }

  private void field(String name, StreamId id) {
    field(name, streams.text(id));
  }

  private void field(String name, Slice text) {
    reply.bulk(name);
    reply.bulk(text);
  }
}
