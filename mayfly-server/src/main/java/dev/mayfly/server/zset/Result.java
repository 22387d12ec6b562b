package dev.mayfly.server.zset;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Shard;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Local;

/**
 * A sorted set that a command builds off the heap, outside all databases, so that its destination
 * may be one of its sources. Closing it frees whatever was not stored.
 */
public final class Result implements AutoCloseable {
  private static final Local<Result> LOCAL = new Local<>(Result::new);

  private final Key scratch;
  private final SortedSet set = new SortedSet();

  private Result(Dispatcher dispatcher) {
    scratch = dispatcher.accessor().newKey();
  }

  /** Starts an empty result in the shard of an argument's key. */
  public static Result beside(Call call, int keyIndex) {
    Result result = call.local(LOCAL);
    Shard shard = call.core().store().shardOf(call.arg(keyIndex));
    result.set.open(call.accessor().openScratch(result.scratch, shard));
    return result;
  }

  /** Makes room for storing {@code entries} like those of {@code source}. */
  public static void reserve(Call call, Key source, int sourceSize, int entries) {
    if (entries > 0) {
      call.reserve(source.footprint() / sourceSize * entries);
    }
  }

  public SortedSet set() {
    return set;
  }

  /** Replaces an argument's key, or deletes it if the result is empty, and replies the size. */
  public void store(Call call, int keyIndex, Event event) {
    Key destination = call.open(keyIndex, Intent.WRITE);
    if (set.size() > 0) {
      set.moveTo(destination);
      call.changed(destination, event);
    } else if (destination.exists()) {
      call.delete(destination);
    }
    call.reply().integer(set.size());
  }

  @Override
  public void close() {
    if (scratch.exists()) {
      scratch.delete();
    }
  }
}
