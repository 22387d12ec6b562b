package dev.mayfly.engine;

import dev.mayfly.engine.index.Walker;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys of one shard that may be evicted, when so many are spared that sampling misses
 * them. It walks the shard in laps, a segment at a time. A whole lap in which no such key is met or
 * written proves the shard bare, and that is remembered, so later writes are refused at once.
 *
 * <p>The shard must be locked, except for {@link #isBare}.
 */
public final class Gleaner {
  private final Shard shard;

  // What the present lap looks for. What it has found out holds for nothing else.
  private @Nullable Protections protections;
  private boolean volatileOnly;

  private int database;
  private long cursor;
  private boolean lapIsClean;
  private volatile boolean bare;

  Gleaner(Shard shard) {
    this.shard = shard;
  }

  /** Whether the shard is known to hold nothing that may be evicted. */
  public boolean isBare(Store store) {
    return bare && isCurrent(store);
  }

  /**
   * Stands {@code key} on each key of the next segment. The visitor calls {@link #met} for each
   * victim.
   */
  public void step(Key key, Runnable visitor) {
    Accessor accessor = key.accessor();
    Store store = accessor.store();
    if (!isCurrent(store) || (!lapIsClean && database == store.databases())) {
      protections = store.protections();
      volatileOnly = store.eviction().policy().volatileOnly();
      database = 0;
      cursor = 0;
      lapIsClean = true;
      bare = false;
    }
    while (database < store.databases() && (cursor >= Walker.END || shard.table(database) == 0)) {
      database++;
      cursor = 0;
    }
    if (database == store.databases()) {
      bare = lapIsClean;
      return;
    }
    IntConsumer show =
        ref -> {
          accessor.standOn(key, shard, database, ref);
          visitor.run();
        };
    cursor =
        shard.storage.walker.sweep(shard.table(database), cursor, shard.storage.resolver, show);
  }

  /** The shard may hold a victim where this lap will not look. */
  public void met() {
    lapIsClean = false;
    bare = false;
  }

  /** A key is being stored or given a deadline. */
  void written(Key key, long deadlineMillis) {
    if (lapIsClean && protections != null && mayBeVictim(key, deadlineMillis, protections)) {
      met();
    }
  }

  private boolean mayBeVictim(Key key, long deadlineMillis, Protections protections) {
    return key.database() < key.accessor().store().databases()
        && (!volatileOnly || deadlineMillis != Key.NO_DEADLINE)
        && !protections.spares(key.name());
  }

  private boolean isCurrent(Store store) {
    return protections == store.protections()
        && volatileOnly == store.eviction().policy().volatileOnly();
  }
}
