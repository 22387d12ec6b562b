package dev.mayfly.server.rules;

import static dev.mayfly.engine.Key.NO_DEADLINE;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.stream.Fields;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.stream.StreamSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * Adds the keys that one dispatcher expires or evicts to the streams that their rules name.
 *
 * <p>Whoever may remove such a key locks its stream's shard too (see {@link
 * Rulebook#shardsToRemove}). A removal comes in the middle of a walk or a command, so its entry is
 * noted then, and added before those locks are dropped and in the same batch of effects. No client,
 * snapshot or log sees one without the other.
 */
final class ExpiryLog {
  private record Notice(int database, Slice stream, List<Slice> words) {}

  private static final String ADDED = "expirelog_entries_added";
  private static final String DROPPED = "expirelog_entries_dropped";
  private static final long DEFAULT_MAX_BYTES = 64 << 20;
  private static final int DEFAULT_SHARES_OF_MEMORY = 4;
  private static final Event XADD = new Event('t', "xadd");
  private static final Slice KEY = Slice.of("key");
  private static final Slice REASON = Slice.of("reason");
  private static final Slice EXPIRED = Slice.of("expired");
  private static final Slice EVICTED = Slice.of("evicted");
  private static final Slice DEADLINE = Slice.of("deadline");
  private static final Slice VALUE = Slice.of("value");

  private final Dispatcher dispatcher;
  private final Accessor accessor;
  private final Config config;
  private final LongAdder added;
  private final LongAdder dropped;
  private final Key streamKey;
  private final StreamValue stream;
  private final StreamId id = new StreamId();
  private final Fields fields = new Fields();
  private final ArrayDeque<Notice> notices = new ArrayDeque<>();
  private final Runnable addNoted = this::addNoted;

  ExpiryLog(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    this.accessor = dispatcher.accessor();
    this.config = dispatcher.core().config();
    this.added = dispatcher.core().stats().counter(ADDED);
    this.dropped = dispatcher.core().stats().counter(DROPPED);
    this.streamKey = accessor.newKey();
    this.stream = new StreamValue(streamKey.storage());
  }

  static void install(Core core) {
    core.stats().counter(ADDED);
    core.stats().counter(DROPPED);
  }

  /** Notes a key that is about to go. */
  void note(Key key, boolean expired, Slice streamName) {
    List<Slice> words =
        new ArrayList<>(
            List.of(
                KEY,
                key.name().copy(),
                REASON,
                expired ? EXPIRED : EVICTED,
                DEADLINE,
                Slice.of(Long.toString(deadlineOf(key, expired)))));
    if (expired
        && key.kind() == Kind.STRING
        && key.bytes().length() <= config.get(RuleSettings.EXPIRELOG_MAX_VALUE)) {
      words.add(VALUE);
      words.add(Slice.of(key.bytes().toArray()));
    }
    enqueue(new Notice(key.database(), streamName, words));
  }

  /** A key that a client ended with a deadline in the past still has its old one. */
  private long deadlineOf(Key key, boolean expired) {
    long deadlineMillis = key.deadlineMillis();
    if (expired && !accessor.isPast(deadlineMillis)) {
      return accessor.nowMillis();
    }
    return deadlineMillis == NO_DEADLINE ? -1 : deadlineMillis;
  }

  private void enqueue(Notice notice) {
    notices.add(notice);
    dispatcher.changes().beforeCommit(addNoted);
  }

  private void addNoted() {
    for (Notice notice = notices.poll(); notice != null; notice = notices.poll()) {
      if ((accessor.store().shardBit(notice.stream) & ~accessor.lockedShards()) == 0) {
        add(notice);
      } else {
        addLater(notice);
      }
    }
  }

  /** The locks were chosen before the rule was set, as for a transaction that was being queued. */
  private void addLater(Notice notice) {
    dispatcher
        .core()
        .timers()
        .soon(
            by -> {
              if (by.accessor()
                  .tryLock(accessor.store().shardBit(notice.stream), by.core().clock().millis())) {
                by.local(Rules.EXPIRY_LOG).enqueue(notice);
                by.unlock();
              } else {
                addLater(notice);
              }
            });
  }

  private void add(Notice notice) {
    Key key = accessor.open(streamKey, notice.database, notice.stream, Intent.WRITE);
    if ((key.exists() && key.kind() != Kind.STREAM)
        || !stream.open(key).nextId(accessor.nowMillis(), id)) {
      dropped.increment();
      return;
    }
    fields.clear();
    for (int at = 0; at < notice.words.size(); at += 2) {
      fields.add(notice.words.get(at), notice.words.get(at + 1));
    }
    stream.append(id, fields, StreamSettings.nodeEntries(config));
    long trimmed = stream.entries().trimToBytes(maxBytes());
    added.increment();
    dropped.add(trimmed);
    if (dispatcher.changes().logs()) {
      Effects effect =
          dispatcher.changes().effects().begin(notice.database).add("XADD").add(notice.stream);
      if (trimmed > 0) {
        effect.add("MAXLEN").add(stream.length());
      }
      effect.add(id.toString());
      notice.words.forEach(effect::add);
    }
    dispatcher.changes().changed(key, XADD);
  }

  private long maxBytes() {
    long set = config.get(RuleSettings.EXPIRELOG_MAX_BYTES);
    long memory = accessor.store().eviction().limitBytes();
    if (set != 0) {
      return set;
    }
    return memory == 0
        ? DEFAULT_MAX_BYTES
        : Math.min(DEFAULT_MAX_BYTES, memory / DEFAULT_SHARES_OF_MEMORY);
  }
}
