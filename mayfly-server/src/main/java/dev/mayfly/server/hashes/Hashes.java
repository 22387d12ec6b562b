package dev.mayfly.server.hashes;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Reply;

/** How the hash commands reach the hash that their first argument names. */
final class Hashes {
  static final Event HSET = new Event('h', "hset");
  static final Event HDEL = new Event('h', "hdel");

  static final Local<HashCursor> CURSOR =
      new Local<>(dispatcher -> new HashCursor(dispatcher.accessor()));

  private Hashes() {}

  static HashCursor read(Call call) {
    return open(call, Intent.READ);
  }

  static HashCursor write(Call call) {
    return open(call, Intent.WRITE);
  }

  static HashCursor open(Call call, Intent intent) {
    return call.local(CURSOR).open(Call.require(call.open(1, intent), Kind.HASH));
  }

  /** Replies with the value of the field in an argument, and says whether there was one. */
  static boolean replyWithValue(Call call, HashCursor hash, int index) {
    Reply reply = call.reply();
    boolean found = hash.find(call.arg(index));
    if (found) {
      reply.bulk(hash.value());
    } else {
      reply.nil();
    }
    return found;
  }

  /** Puts the fields and values from argument {@code first} on, and returns how many are new. */
  static int putAll(Call call, HashCursor hash, int first, long deadlineMillis) {
    if (!hash.key().exists()) {
      for (int index = first; index < call.argc(); index += 2) {
        hash.expect(call.arg(index), call.arg(index + 1), deadlineMillis);
      }
    }
    int added = 0;
    for (int index = first; index < call.argc(); index += 2) {
      added += hash.put(call.arg(index), call.arg(index + 1), deadlineMillis) ? 1 : 0;
    }
    return added;
  }
}
