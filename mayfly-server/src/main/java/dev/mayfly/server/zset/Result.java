package dev.mayfly.server.zset;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Shard;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.zset.Batch;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Reply;

/**
 * A sorted set that a command builds outside all databases, so that its destination may be one of
 * its sources. All but a batch of it is off the heap. Closing it frees whatever was not stored.
 */
public final class Result implements AutoCloseable {
  private static final Local<Result> LOCAL = new Local<>(Result::new);

  private final Key scratch;
  private final SortedSet set = new SortedSet();
  private final Batch batch = new Batch();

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

  /** Adds a member that the result does not have. */
  public void add(Bytes member, double score) {
    if (!batch.hasRoomFor(member)) {
      flush();
    }
    batch.add(member, score);
  }

  /** For a result whose members must be looked up as it grows, in place of {@link #add}. */
  SortedSet set() {
    return set;
  }

  /** Writes all entries as a reply. */
  void list(Reply reply, Listing listing) {
    if (set.size() > 0) {
      flush();
      listing.range(reply, set, 0, set.size(), false);
      return;
    }
    batch.sort();
    listing.start(reply, batch.size());
    for (int i = 0; i < batch.size(); i++) {
      listing.entry(reply, batch.member(i), batch.score(i));
    }
  }

  /** Replaces an argument's key, or deletes it if the result is empty, and replies the size. */
  public void store(Call call, int keyIndex, Event event) {
    flush();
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
    batch.clear();
    if (scratch.exists()) {
      scratch.delete();
    }
  }

  private void flush() {
    if (batch.size() > 0) {
      set.insertAll(batch);
    }
  }
}
