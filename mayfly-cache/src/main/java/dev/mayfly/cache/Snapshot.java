package dev.mayfly.cache;

/**
 * The state of one key on the server at one moment.
 *
 * @param entry empty if there is none
 * @param lease the token of the key's lease, or empty
 */
@SuppressWarnings("ArrayRecordComponent") // Snapshots are never compared.
record Snapshot(byte[] entry, long ttlMillis, String lease, boolean answered) {
  /** The TTL of an entry that was read without it: longer than any real one. */
  static final long UNKNOWN_TTL = Long.MAX_VALUE;

  static final Snapshot UNANSWERED = new Snapshot(new byte[0], 0, "", false);

  static Snapshot withoutEntry(String lease) {
    return new Snapshot(UNANSWERED.entry, 0, lease, true);
  }
}
