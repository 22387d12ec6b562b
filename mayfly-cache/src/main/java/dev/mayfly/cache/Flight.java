package dev.mayfly.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * This process's one effort to get a missing key, by loading it or by waiting for the process that
 * does. Its first caller leads it, and later ones share its outcome.
 */
final class Flight<V> {
  /**
   * @param currentAtNanos a moment when no invalidation had outdated the value. A caller who asked
   *     after it may know of one, and must ask again.
   */
  record Outcome<V>(@Nullable V value, @Nullable Throwable failure, long currentAtNanos) {}

  final String key;
  final Codec<V> codec;
  final String lease = Store.newLease();
  final CompletableFuture<Outcome<V>> outcome = new CompletableFuture<>();

  /** The leader's latest view of the key. */
  volatile Snapshot seen;

  /** The thread that is inside this flight's loader. */
  volatile @Nullable Thread loader;

  private final Region region;
  private volatile @Nullable Executor leader;
  private volatile @Nullable Long leasedNanos;

  Flight(Region region, Codec<V> codec, Reading<V> miss) {
    this.region = region;
    this.codec = codec;
    key = miss.key();
    seen = miss.snapshot();
  }

  /** The flight that a caller should wait for: one that is under way, or else a new one. */
  @SuppressWarnings("unchecked") // Flights with equal codecs have the same type.
  Flight<V> joinOrStart(long readNanos, Executor executor) {
    leader = executor;
    Flight<?> running =
        region.flights.merge(
            key, this, (old, mine) -> old.isOverruled(seen, readNanos) ? mine : old);
    if (Thread.currentThread().equals(running.loader)) {
      throw new IllegalStateException("The loader of '" + key + "' asks for its own key");
    }
    // A bulk loader may ask for a key that its own caller is waiting for, and cannot wait for that.
    boolean heldUp =
        running.leader instanceof CallerThread thread && thread.isHeldUpByCurrentThread();
    return running.codec.equals(codec) && !heldUp ? (Flight<V>) running : this;
  }

  /** Takes note of the answer to a claim, and says whether the lease was granted. */
  boolean claimed(Snapshot answer) {
    seen = answer;
    if (answer.lease().equals(lease)) {
      leasedNanos = System.nanoTime();
      region.leases.hold(region.store, key, lease);
    }
    return isLeased();
  }

  boolean isLeased() {
    return leasedNanos != null;
  }

  void succeed(@Nullable V value, long currentAtNanos) {
    leave();
    outcome.complete(new Outcome<>(value, null, currentAtNanos));
  }

  /** Releases the lease first, so that a caller who tries again does not wait for it. */
  void fail(Throwable failure) {
    Futures.onEnd(
        isLeased() ? region.store.release(key, lease) : completedFuture(false),
        never -> {
          leave();
          outcome.complete(new Outcome<>(null, failure, System.nanoTime()));
        });
  }

  private void leave() {
    region.flights.remove(key, this);
    region.leases.letGo(lease);
  }

  /** Whether a read that began after this flight got its lease shows that lease to be gone. */
  private boolean isOverruled(Snapshot snapshot, long readNanos) {
    Long leased = leasedNanos;
    return leased != null
        && readNanos - leased > 0
        && snapshot.answered()
        && !snapshot.lease().equals(lease);
  }
}
