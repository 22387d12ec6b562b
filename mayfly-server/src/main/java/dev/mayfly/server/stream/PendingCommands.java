package dev.mayfly.server.stream;

import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.stream.Consumers;
import dev.mayfly.engine.stream.Group;
import dev.mayfly.engine.stream.Pending;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.resp.Reply;

/** XACK and XPENDING. */
final class PendingCommands {
  private PendingCommands() {}

  static void declare(CommandTable.Declarer streams) {
    streams
        .add(
            "xack",
            -4,
            "key group id [id ...]",
            "Acknowledges pending entries.",
            PendingCommands::xack)
        .flags(Flag.WRITE, Flag.FAST)
        .key("RW update");
    streams
        .add(
            "xpending",
            -3,
            "key group [[IDLE milliseconds] start end count [consumer]]",
            "Describes a group's pending entries.",
            PendingCommands::xpending)
        .flags(Flag.READONLY)
        .key("RO access");
  }

  private static void xack(Call call) {
    Streams streams = Streams.of(call);
    Group group = streams.group(call.write(1, Kind.STREAM), call.arg(2));
    long acknowledged = 0;
    if (group != null) {
      Ids.checkExact(call, 3, streams.id);
      for (int at = 3; at < call.argc(); at++) {
        if (group.pending().find(Ids.exact(call.arg(at), streams.id))) {
          group.pending().remove();
          Streams.groupChanged(call);
          acknowledged++;
        }
      }
    }
    call.reply().integer(acknowledged);
  }

  private static void xpending(Call call) {
    Streams streams = Streams.of(call);
    if (call.argc() == 3) {
      summarize(call.reply(), streams, groupToRead(call, streams));
      return;
    }
    if (call.argc() < 6 || call.argc() > 9) {
      throw CommandError.syntax();
    }
    int at = call.arg(3).is("IDLE") ? 5 : 3;
    long minIdleMillis = at == 5 ? call.longArg(4) : 0;
    if (at + 2 >= call.argc()) {
      throw CommandError.syntax();
    }
    long limit = call.longArg(at + 2);
    Ids.start(call.arg(at), streams.start);
    Ids.end(call.arg(at + 1), streams.end);
    Group group = groupToRead(call, streams);
    boolean forOne = at + 3 < call.argc();
    int owner = forOne ? group.consumers().find(call.arg(at + 3)) : Pending.ANYONE;
    list(call, streams, group, owner, forOne && owner == 0 ? 0 : limit, minIdleMillis);
  }

  private static Group groupToRead(Call call, Streams streams) {
    return streams.requireGroup(call.read(1, Kind.STREAM), call.arg(2), "");
  }

  private static void summarize(Reply reply, Streams streams, Group group) {
    Pending pending = group.pending();
    reply.array(4);
    reply.integer(pending.size());
    if (!pending.ceiling(streams.start.setLeast(), Pending.ANYONE)) {
      reply.nil();
      reply.nil();
      reply.nilArray();
      return;
    }
    reply.bulk(streams.text(pending.id()));
    pending.last();
    reply.bulk(streams.text(pending.id()));
    Consumers consumers = group.consumers();
    long mark = reply.open();
    int count = 0;
    for (int consumer : consumers.sorted()) {
      if (consumers.pendingCount(consumer) > 0) {
        reply.array(2);
        reply.bulk(consumers.name(consumer));
        reply.bulk(consumers.pendingCount(consumer));
        count++;
      }
    }
    reply.close(mark, Reply.Shape.ARRAY, count);
  }

  private static void list(
      Call call, Streams streams, Group group, int owner, long limit, long minIdleMillis) {
    Reply reply = call.reply();
    Pending pending = group.pending();
    long mark = reply.open();
    long count = 0;
    boolean more = pending.ceiling(streams.start, owner);
    for (;
        more && count < limit && !pending.id().isAfter(streams.end);
        more = pending.next(owner)) {
      long idleMillis = Math.max(0, call.nowMillis() - pending.deliveredMillis());
      if (idleMillis >= minIdleMillis) {
        reply.array(4);
        reply.bulk(streams.text(pending.id()));
        reply.bulk(group.consumers().name(pending.owner()));
        reply.integer(idleMillis);
        reply.integer(pending.deliveries());
        count++;
      }
    }
    reply.close(mark, Reply.Shape.ARRAY, count);
  }
}
