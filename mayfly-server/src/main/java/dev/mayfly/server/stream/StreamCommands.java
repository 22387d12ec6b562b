package dev.mayfly.server.stream;

import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.stream.Fields;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;

/** The commands on a stream's entries. It also installs all other stream commands. */
public final class StreamCommands {
  private static final Event XADD = new Event('t', "xadd");
  private static final Event XDEL = new Event('t', "xdel");
  private static final Event XSETID = new Event('t', "xsetid");

  private StreamCommands() {}

  public static void install(Core core) {
    CommandTable.Declarer streams = core.commands().group(Group.STREAM);
    streams
        .add(
            "xadd",
            -5,
            "key [NOMKSTREAM] [" + Trim.SYNTAX + "] *|id field value [field value ...]",
            "Appends an entry to a stream.",
            StreamCommands::xadd)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW update");
    streams
        .add("xlen", 2, "key", "Returns the number of entries.", StreamCommands::xlen)
        .flags(READONLY, FAST)
        .key("RO");
    streams
        .add(
            "xrange",
            -4,
            "key start end [COUNT count]",
            "Returns a range of entries.",
            call -> range(call, false))
        .flags(READONLY)
        .key("RO access");
    streams
        .add(
            "xrevrange",
            -4,
            "key end start [COUNT count]",
            "Returns a range of entries, newest first.",
            call -> range(call, true))
        .flags(READONLY)
        .key("RO access");
    streams
        .add("xdel", -3, "key id [id ...]", "Removes entries.", StreamCommands::xdel)
        .flags(WRITE, FAST)
        .key("RW delete");
    streams
        .add(
            "xtrim", -4, "key " + Trim.SYNTAX, "Removes the oldest entries.", StreamCommands::xtrim)
        .flags(WRITE, BRIEF)
        .key("RW delete");
    streams
        .add(
            "xsetid",
            -3,
            "key last-id [ENTRIESADDED count] [MAXDELETEDID id]",
            "Sets what a stream remembers of its past.",
            StreamCommands::xsetid)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW update");
    ReadCommand.declare(streams);
    GroupCommands.declare(streams);
    PendingCommands.declare(streams);
    ClaimCommands.declare(streams);
    InfoCommands.declare(streams);
  }

  private static void xadd(Call call) {
    Streams streams = Streams.of(call);
    Trim trim = streams.trim.clear();
    boolean creates = true;
    int at = 2;
    while (at < call.argc() && !call.arg(at).is("*")) {
      int after = trim.read(call, at);
      if (after == at && !call.arg(at).is("NOMKSTREAM")) {
        break;
      }
      creates &= after > at;
      at = Math.max(after, at + 1);
    }
    boolean automatic = at == call.argc() || call.arg(at).is("*");
    boolean exact = !automatic && !Ids.isMillisOnly(call.arg(at), streams.id);
    if (exact) {
      Ids.exact(call.arg(at), streams.id);
    }
    trim.check(call, false);
    checkEntry(call, at + 1, exact && streams.id.isLeast());
    Key key = call.write(1, Kind.STREAM);
    if (!creates && !key.exists()) {
      call.reply().nil();
      return;
    }
    settleId(call, streams.view(key), streams.id, automatic, exact);
    append(call, streams, key, at + 1);
  }

  private static void checkEntry(Call call, int firstField, boolean hasLeastId) {
    int words = call.argc() - firstField;
    if (words < 2 || words % 2 != 0) {
      throw CommandError.wrongArity(call.command());
    }
    if (hasLeastId) {
      throw CommandError.of("The ID specified in XADD must be greater than 0-0");
    }
    if (call.args().bytes() > Fields.MAX_BYTES) {
      throw CommandError.of("Elements are too large to be stored");
    }
  }

  /** Completes the ID of a new entry. That cannot fail in a stream that was just created. */
  private static void settleId(
      Call call, StreamValue stream, StreamId id, boolean automatic, boolean exact) {
    StreamId last = stream.lastId();
    if (last.isGreatest()) {
      throw CommandError.of(
          "The stream has exhausted the last possible ID, unable to add more items");
    }
    if (automatic) {
      stream.nextId(call.nowMillis(), id);
    } else if (!exact && id.millis() == last.millis()) {
      id.set(last.millis(), last.sequence() + 1);
    }
    if (!id.isAfter(last)) {
      throw CommandError.of(
          "The ID specified in XADD is equal or smaller than the target stream top item");
    }
  }

  private static void append(Call call, Streams streams, Key key, int firstField) {
    StreamValue stream = streams.stream();
    for (int at = firstField; at < call.argc(); at += 2) {
      streams.fields.add(call.arg(at), call.arg(at + 1));
    }
    try {
      stream.append(streams.id, streams.fields, StreamSettings.nodeEntries(call.core().config()));
    } finally {
      streams.fields.clear();
    }
    call.changed(key, XADD);
    boolean trimmed = streams.trim.apply(call, key, stream.entries()) > 0;
    Slice id = streams.text(streams.id);
    call.reply().bulk(id);
    if (call.logs()) {
      Effects effect = call.effect("XADD").add(key.name());
      if (trimmed) {
        Trim.log(effect, stream.length());
      }
      effect.add(id).add(call.args(), firstField, call.argc());
    }
  }

  private static void xlen(Call call) {
    Key key = call.read(1, Kind.STREAM);
    call.reply().integer(key.exists() ? Streams.of(call).view(key).length() : 0);
  }

  private static void range(Call call, boolean backwards) {
    Streams streams = Streams.of(call);
    Ids.start(call.arg(backwards ? 3 : 2), streams.start);
    Ids.end(call.arg(backwards ? 2 : 3), streams.end);
    long limit = Long.MAX_VALUE;
    for (int at = 4; at < call.argc(); at += 2) {
      if (at + 1 == call.argc() || !call.arg(at).is("COUNT")) {
        throw CommandError.syntax();
      }
      limit = call.longArg(at + 1);
    }
    Key key = call.read(1, Kind.STREAM);
    if (!key.exists()) {
      call.reply().array(0);
    } else if (limit <= 0) {
      call.reply().nilArray();
    } else {
      streams.view(key);
      streams.replyRange(call.reply(), limit, backwards);
    }
  }

  private static void xdel(Call call) {
    Key key = call.write(1, Kind.STREAM);
    long deleted = 0;
    if (key.exists()) {
      Streams streams = Streams.of(call);
      StreamValue stream = streams.view(key);
      Ids.checkExact(call, 2, streams.id);
      for (int at = 2; at < call.argc(); at++) {
        deleted += stream.delete(Ids.exact(call.arg(at), streams.id)) ? 1 : 0;
      }
    }
    if (deleted > 0) {
      call.changed(key, XDEL);
    }
    call.reply().integer(deleted);
  }

  private static void xtrim(Call call) {
    Streams streams = Streams.of(call);
    Trim trim = streams.trim.clear();
    for (int at = 2; at < call.argc(); ) {
      int after = trim.read(call, at);
      if (after == at) {
        throw CommandError.syntax();
      }
      at = after;
    }
    trim.check(call, true);
    Key key = call.write(1, Kind.STREAM);
    long removed = key.exists() ? trim.apply(call, key, streams.view(key).entries()) : 0;
    if (removed > 0 && call.logs()) {
      Trim.log(call.effect("XTRIM").add(key.name()), streams.stream().length());
    }
    call.reply().integer(removed);
  }

  private static void xsetid(Call call) {
    StreamId lastId = Ids.exact(call.arg(2), new StreamId());
    StreamId maxDeletedId = new StreamId();
    long entriesAdded = -1;
    for (int at = 3; at < call.argc(); at += 2) {
      boolean hasValue = at + 1 < call.argc();
      if (hasValue && call.arg(at).is("ENTRIESADDED")) {
        entriesAdded = call.longArg(at + 1);
        if (entriesAdded < 0) {
          throw CommandError.of("entries_added must be positive");
        }
      } else if (hasValue && call.arg(at).is("MAXDELETEDID")) {
        requireNotBefore(
            lastId, Ids.exact(call.arg(at + 1), maxDeletedId), "the provided max_deleted_entry_id");
      } else {
        throw CommandError.syntax();
      }
    }
    Key key = call.write(1, Kind.STREAM);
    if (!key.exists()) {
      throw CommandError.noSuchKey();
    }
    setHistory(Streams.of(call).view(key), lastId, maxDeletedId, entriesAdded);
    call.changed(key, XSETID);
    call.reply().ok();
  }

  private static void setHistory(
      StreamValue stream, StreamId lastId, StreamId maxDeletedId, long entriesAdded) {
    requireNotBefore(lastId, stream.maxDeletedId(), "current max_deleted_entry_id");
    if (stream.entries().last()) {
      requireNotBefore(lastId, stream.entries().id(), "the target stream top item");
    }
    if (entriesAdded >= 0 && entriesAdded < stream.length()) {
      throw CommandError.of(
          "The entries_added specified in XSETID is smaller than the target stream length");
    }
    stream.setHistory(
        lastId,
        maxDeletedId.isLeast() ? stream.maxDeletedId() : maxDeletedId,
        entriesAdded < 0 ? stream.entriesAdded() : entriesAdded);
  }

  private static void requireNotBefore(StreamId lastId, StreamId least, String itsName) {
    if (lastId.isBefore(least)) {
      throw CommandError.of("The ID specified in XSETID is smaller than " + itsName);
    }
  }
}
