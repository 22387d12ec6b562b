package dev.mayfly.engine;

/** Why a key is opened, which decides what the lookup records. */
public enum Intent {
  /** Reads the value: an access, and a hit or a miss. */
  READ(true, true, false),
  /** Asks about the key, as TTL and EXISTS do: a hit or a miss, but no access. */
  PEEK(false, true, false),
  /** Looks without leaving a trace. */
  INSPECT(false, false, false),
  /** May change the key: an access. */
  WRITE(true, false, true),
  /** Reads the value and may change the key, as GETEX does. */
  READ_WRITE(true, true, true);

  final boolean accesses;
  final boolean counts;
  final boolean changes;

  Intent(boolean accesses, boolean counts, boolean changes) {
    this.accesses = accesses;
    this.counts = counts;
    this.changes = changes;
  }

  /** Whether the lookup counts as a hit or a miss. */
  public boolean isCounted() {
    return counts;
  }
}
