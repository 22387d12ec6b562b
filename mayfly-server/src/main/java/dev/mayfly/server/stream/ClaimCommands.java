package dev.mayfly.server.stream;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.stream.Group;
import dev.mayfly.engine.stream.Pending;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.resp.Reply;
import java.util.ArrayList;
import java.util.List;

/** One run of XCLAIM or XAUTOCLAIM, which hand pending entries to another consumer. */
final class ClaimCommands {
  private static final int ATTEMPTS_PER_ENTRY = 10;
  private static final long MAX_COUNT = Long.MAX_VALUE / 16;
  private static final int FIRST_ID = 5;

  private final Call call;
  private final Streams streams;
  private long minIdleMillis;
  private long deliveredMillis;
  private long deliveries = -1;
  private boolean forces;
  private boolean justIds;

  private ClaimCommands(Call call) {
    this.call = call;
    this.streams = Streams.of(call);
    this.deliveredMillis = call.nowMillis();
  }

  static void declare(CommandTable.Declarer streams) {
    streams
        .add(
            "xclaim",
            -6,
            "key group consumer min-idle-time id [id ...] [IDLE milliseconds] [TIME unix-milliseconds] [RETRYCOUNT count] [FORCE] [JUSTID] [LASTID id]",
            "Hands the given pending entries to a consumer.",
            call -> new ClaimCommands(call).xclaim())
        .flags(Flag.WRITE, Flag.FAST)
        .key("RW update");
    streams
        .add(
            "xautoclaim",
            -6,
            "key group consumer min-idle-time start [COUNT count] [JUSTID]",
            "Hands idle pending entries to a consumer.",
            call -> new ClaimCommands(call).xautoclaim())
        .flags(Flag.WRITE, Flag.FAST)
        .key("RW delete");
  }

  private void xclaim() {
    Key key = openKey();
    Group group = streams.requireGroup(key, call.arg(2), "");
    minIdleMillis = number(4, "min-idle-time argument for XCLAIM");
    int endOfIds = FIRST_ID;
    while (endOfIds < call.argc() && Ids.isExact(call.arg(endOfIds), streams.id)) {
      endOfIds++;
    }
    StreamId lastId = readClaimOptions(endOfIds, streams.end.setLeast());
    if (lastId.isAfter(group.lastId())) {
      group.setPosition(lastId, group.entriesRead());
      streams.positionChanged(call, key, group);
    }
    int consumer = Streams.attend(call, key, group, call.arg(3));
    long mark = call.reply().open();
    long count = 0;
    for (int at = FIRST_ID; at < endOfIds; at++) {
      StreamId id = Ids.exact(call.arg(at), streams.id);
      if (claimById(key, group, consumer, id)) {
        replyClaimed(id);
        count++;
      }
    }
    call.reply().close(mark, Reply.Shape.ARRAY, count);
  }

  private StreamId readClaimOptions(int first, StreamId lastId) {
    int at = first;
    while (at < call.argc()) {
      Slice option = call.arg(at++);
      boolean hasValue = at < call.argc();
      if (option.is("FORCE")) {
        forces = true;
      } else if (option.is("JUSTID")) {
        justIds = true;
      } else if (hasValue && option.is("IDLE")) {
        deliveredMillis = call.nowMillis() - number(at++, "IDLE option argument for XCLAIM");
      } else if (hasValue && option.is("TIME")) {
        deliveredMillis = number(at++, "TIME option argument for XCLAIM");
      } else if (hasValue && option.is("RETRYCOUNT")) {
        deliveries = number(at++, "RETRYCOUNT option argument for XCLAIM");
      } else if (hasValue && option.is("LASTID")) {
        Ids.exact(call.arg(at++), lastId);
      } else {
        throw CommandError.of("Unrecognized XCLAIM option '" + option + "'");
      }
    }
    // The client's clock may differ from ours, which is no reason to refuse.
    if (deliveredMillis < 0 || deliveredMillis > call.nowMillis()) {
      deliveredMillis = call.nowMillis();
    }
    return lastId;
  }

  private boolean claimById(Key key, Group group, int consumer, StreamId id) {
    Pending pending = group.pending();
    boolean exists = streams.stream().entries().find(id);
    if (pending.find(id)) {
      if (!exists) {
        forget(key, group);
      }
      if (!exists || !isIdle(pending)) {
        return false;
      }
    } else if (exists && forces) {
      pending.deliver(id, consumer, deliveredMillis, 1);
    } else {
      return false;
    }
    claim(key, group, consumer);
    return true;
  }

  private void xautoclaim() {
    minIdleMillis = number(4, "min-idle-time argument for XAUTOCLAIM");
    StreamId start = Ids.start(call.arg(5), streams.start);
    long limit = readAutoClaimOptions();
    Key key = openKey();
    Group group = streams.requireGroup(key, call.arg(2), "");
    int consumer = Streams.attend(call, key, group, call.arg(3));
    Pending pending = group.pending();
    List<StreamId> claimed = new ArrayList<>();
    List<StreamId> deleted = new ArrayList<>();
    boolean more = pending.ceiling(start, Pending.ANYONE);
    long attempts = limit * ATTEMPTS_PER_ENTRY;
    while (more && attempts-- > 0 && claimed.size() + deleted.size() < limit) {
      if (!streams.stream().entries().find(pending.id())) {
        deleted.add(new StreamId().set(pending.id()));
        forget(key, group);
        more = pending.ceiling(deleted.getLast(), Pending.ANYONE);
        continue;
      }
      if (isIdle(pending)) {
        claimed.add(new StreamId().set(pending.id()));
        claim(key, group, consumer);
      }
      more = pending.next(Pending.ANYONE);
    }
    Reply reply = call.reply();
    reply.array(3);
    reply.bulk(streams.text(more ? pending.id() : start.setLeast()));
    reply.array(claimed.size());
    claimed.forEach(this::replyClaimed);
    reply.array(deleted.size());
    deleted.forEach(id -> reply.bulk(streams.text(id)));
  }

  /** Returns the count. */
  private long readAutoClaimOptions() {
    long limit = 100;
    int at = 6;
    while (at < call.argc()) {
      Slice option = call.arg(at++);
      if (option.is("COUNT") && at < call.argc()) {
        limit = call.longArg(at++, 1, MAX_COUNT, "COUNT must be > 0");
      } else if (option.is("JUSTID")) {
        justIds = true;
      } else {
        throw CommandError.syntax();
      }
    }
    return limit;
  }

  private boolean isIdle(Pending pending) {
    return minIdleMillis <= 0 || call.nowMillis() - pending.deliveredMillis() >= minIdleMillis;
  }

  /** Hands over the pending entry at the cursor. */
  private void claim(Key key, Group group, int consumer) {
    Pending pending = group.pending();
    long count = deliveries >= 0 ? deliveries : pending.deliveries() + (justIds ? 0 : 1);
    pending.redeliver(consumer, deliveredMillis, count);
    group.consumers().setActive(consumer, call.nowMillis());
    streams.pendingChanged(call, key, group);
  }

  /** Drops the pending entry at the cursor, which the stream no longer has. */
  private void forget(Key key, Group group) {
    streams.pendingChanged(call, key, group);
    group.pending().remove();
  }

  private void replyClaimed(StreamId id) {
    if (justIds) {
      call.reply().bulk(streams.text(id));
    } else {
      streams.stream().entries().find(id);
      streams.replyEntry(call.reply());
    }
  }

  private Key openKey() {
    return Call.require(call.open(1, Intent.READ_WRITE), Kind.STREAM);
  }

  private long number(int index, String what) {
    Slice text = call.arg(index);
    long number = Decimal.parse(text);
    if (!Decimal.isValid(text, number)) {
      throw CommandError.of("Invalid " + what);
    }
    return number;
  }
}
