package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.KeyValue;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One cache's keys on the server. Methods that give a {@link Snapshot} never fail: they give {@link
 * Snapshot#UNANSWERED}.
 *
 * <p>A lease is a random token in a key, which a write must show unless it is unconditional. Only
 * one load holds a key's lease at a time. A watch is a lease that keeps nobody else from loading.
 */
final class Store {
  /** In place of a token: write whoever holds the lease. */
  static final String UNCONDITIONAL = "";

  private static final Script ENTRY = new Script("entry.lua");
  private static final int SCAN_COUNT = 1000;

  private final Link link;
  private final String prefix;
  private final Meters meters;

  Store(Link link, String prefix, Meters meters) {
    this.link = link;
    this.prefix = prefix;
    this.meters = meters;
  }

  static String newLease() {
    return "l" + randomDigits();
  }

  /** Reads without a script where the entries allow it: in one command, unless in a Cluster. */
  CompletableFuture<List<Snapshot>> read(List<String> keys) {
    if (keys.size() > 1 && link.isSharded()) {
      return Futures.each(keys, key -> read(List.of(key)).thenApply(one -> one.get(0)));
    }
    byte[][] names = new byte[keys.size()][];
    Arrays.setAll(names, i -> name(keys.get(i)));
    return link.ask(names[0], commands -> commands.mget(names))
        .thenCompose(replies -> snapshots(keys, replies))
        .exceptionally(failure -> Collections.nCopies(keys.size(), unanswered(failure)));
  }

  /** Reads an entry with its TTL, and extends it if it slides by more than {@code slack}. */
  CompletableFuture<Snapshot> readTimed(String key, double slack) {
    return snapshot(key, "read", slack);
  }

  /** Takes the lease if it is free and the entry is still as {@code seen}, or gone. */
  CompletableFuture<Snapshot> claim(String key, String lease, long millis, Snapshot seen) {
    return snapshot(key, "claim", lease, millis, seen.entry(), seen.ttlMillis());
  }

  /** Makes sure that the key has a token, which any later write removes. */
  CompletableFuture<Snapshot> watch(String key, long millis) {
    return snapshot(key, "watch", "w" + randomDigits(), millis);
  }

  /** Replaces any lease with a watch, and gives its token even if the server does not answer. */
  CompletableFuture<String> seize(String key, long millis) {
    String watch = "w" + randomDigits();
    return snapshot(key, "seize", watch, millis).thenApply(snapshot -> watch);
  }

  CompletableFuture<Boolean> renew(String key, String lease, long millis) {
    return change(key, "renew", lease, millis);
  }

  /** Never fails, because a lease that cannot be released expires. */
  CompletableFuture<Boolean> release(String key, String lease) {
    return change(key, "release", lease).exceptionally(failure -> false);
  }

  /** False if the key no longer holds {@code lease}. With no time to live, removes the key. */
  CompletableFuture<Boolean> write(String key, String lease, Entry entry, Lifetime.Term term) {
    long ttl = term.ttlMillis() == 0 ? 0 : term.ttlMillis() + entry.graceMillis();
    byte[] bytes = entry.toBytes();
    if (lease.equals(UNCONDITIONAL) && ttl > 0 && term.maxAgeMillis() == 0) {
      return link.send(commands -> commands.set(name(key), bytes, SetArgs.Builder.px(ttl)))
          .thenApply(ok -> true);
    }
    return change(key, "store", lease, bytes, ttl, term.maxAgeMillis());
  }

  CompletableFuture<Boolean> update(String key, String lease, Entry entry) {
    return change(key, "update", lease, entry.toBytes());
  }

  CompletableFuture<Boolean> shorten(String key, long millis) {
    return change(key, "shorten", millis);
  }

  CompletableFuture<Boolean> delete(String key) {
    return link.send(commands -> commands.del(name(key))).thenApply(deleted -> deleted > 0);
  }

  /** A load in progress has a key too, so the scan finds it and ends its lease. */
  CompletableFuture<Boolean> deleteAll() {
    String pattern = prefix.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "*";
    var done = new CompletableFuture<Boolean>();
    deleteFrom(
        ScanCursor.INITIAL, new ScanArgs().match(pattern.getBytes(UTF_8)).limit(SCAN_COUNT), done);
    return done;
  }

  /** Pages end in {@code done} and not in one another, so no chain grows with the keyspace. */
  private void deleteFrom(ScanCursor cursor, ScanArgs matching, CompletableFuture<Boolean> done) {
    if (cursor.isFinished()) {
      done.complete(true);
      return;
    }
    Futures.onFailure(
        link.send(commands -> commands.scan(cursor, matching))
            .thenCompose(
                page -> unlink(page.getKeys()).thenRun(() -> deleteFrom(page, matching, done))),
        done::completeExceptionally);
  }

  private CompletableFuture<Long> unlink(List<byte[]> names) {
    return names.isEmpty()
        ? completedFuture(0L)
        : link.send(commands -> commands.unlink(names.toArray(byte[][]::new)));
  }

  private CompletableFuture<List<Snapshot>> snapshots(
      List<String> keys, List<KeyValue<byte[], byte[]>> replies) {
    Snapshot[] snapshots = new Snapshot[keys.size()];
    List<Integer> timed = new ArrayList<>();
    for (int i = 0; i < snapshots.length; i++) {
      KeyValue<byte[], byte[]> reply = replies.get(i);
      String lease = reply.hasValue() ? Entry.bareLeaseToken(reply.getValue()) : "";
      if (lease != null) {
        snapshots[i] = Snapshot.withoutEntry(lease);
      } else if (Entry.isTimeless(reply.getValue())) {
        snapshots[i] = new Snapshot(reply.getValue(), Snapshot.UNKNOWN_TTL, "", true);
      } else {
        timed.add(i);
      }
    }
    return timed.isEmpty()
        ? completedFuture(Arrays.asList(snapshots))
        : Futures.each(timed, i -> readTimed(keys.get(i), 0).thenApply(read -> snapshots[i] = read))
            .thenApply(reread -> Arrays.asList(snapshots));
  }

  private CompletableFuture<Snapshot> snapshot(String key, Object... arguments) {
    byte[] name = name(key);
    return link.<List<Object>>ask(
            name, ENTRY.call(ScriptOutputType.MULTI, new byte[][] {name}, arguments))
        .thenApply(
            state ->
                new Snapshot(
                    (byte[]) state.get(0),
                    (Long) state.get(1),
                    new String((byte[]) state.get(2), UTF_8),
                    true))
        .exceptionally(this::unanswered);
  }

  private CompletableFuture<Boolean> change(String key, Object... arguments) {
    return link.send(ENTRY.call(ScriptOutputType.BOOLEAN, new byte[][] {name(key)}, arguments));
  }

  private Snapshot unanswered(Throwable failure) {
    meters.record(Meters.Fault.READ, failure);
    return Snapshot.UNANSWERED;
  }

  private byte[] name(String key) {
    return prefix.concat(key).getBytes(UTF_8);
  }

  private static String randomDigits() {
    return UUID.randomUUID().toString().replace("-", "");
  }
}
