package dev.mayfly.server.list;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.list.End;
import dev.mayfly.engine.list.ListValue;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Reply;

/** What the list commands share: a thread's views, the ends of a list, and events. */
final class Lists {
  private static final Local<ListValue> VIEW =
      new Local<>(dispatcher -> new ListValue(dispatcher.accessor().newKey()));

  private static final Event LPUSH = new Event('l', "lpush");
  private static final Event RPUSH = new Event('l', "rpush");
  private static final Event LPOP = new Event('l', "lpop");
  private static final Event RPOP = new Event('l', "rpop");

  private Lists() {}

  /** The thread's one view, on this key. */
  static ListValue view(Call call, Key key) {
    return call.local(VIEW).open(key);
  }

  static ListValue read(Call call) {
    return view(call, call.read(1, Kind.LIST));
  }

  static ListValue write(Call call, int index) {
    return view(call, call.write(index, Kind.LIST));
  }

  static End endArg(Call call, int index) {
    if (call.arg(index).is("LEFT")) {
      return End.LEFT;
    }
    if (call.arg(index).is("RIGHT")) {
      return End.RIGHT;
    }
    throw CommandError.syntax();
  }

  /** Replies with {@code count} elements, from the cursor on and away from a side. */
  static void replyFrom(Reply reply, ListValue list, End side, long count) {
    reply.array(count);
    for (long left = count; left > 0 && !reply.isAbandoned(); left--) {
      reply.bulk(list.element());
      list.stepFrom(side);
    }
  }

  static void pushed(Call call, Key key, End side) {
    call.changed(key, side == End.LEFT ? LPUSH : RPUSH);
  }

  static void popped(Call call, Key key, End side) {
    shortened(call, key, side == End.LEFT ? LPOP : RPOP);
  }

  /** Reports a removal of elements, which may have taken the key with it. */
  static void shortened(Call call, Key key, Event event) {
    call.changed(key, event);
    if (!key.exists()) {
      call.dispatcher().changes().noticed(key, Event.DEL);
    }
  }
}
