package dev.mayfly.server.doctor;

/**
 * What was learnt of one key.
 *
 * @param head the start of its name, one char per byte
 * @param dueMillis when it expires, counted from the start of sampling, or {@link #NEVER}
 * @param ttlMillis its TTL when it was read, or {@link #NEVER}
 * @param bytes its size by MEMORY USAGE, or 0 where the server does not tell
 * @param weight how many keys it stands for
 */
record SampledKey(String head, long dueMillis, long ttlMillis, long bytes, double weight) {
  static final long NEVER = -1;

  boolean expires() {
    return ttlMillis != NEVER;
  }

  SampledKey standingFor(double keys) {
    return new SampledKey(head, dueMillis, ttlMillis, bytes, keys);
  }
}
