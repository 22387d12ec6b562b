package dev.mayfly.engine.evict;

/** Which keys make room once memory is full, in the order that Valkey's error text lists them. */
public enum EvictionPolicy {
  VOLATILE_LRU,
  VOLATILE_LFU,
  VOLATILE_RANDOM,
  VOLATILE_TTL,
  ALLKEYS_LRU,
  ALLKEYS_LFU,
  ALLKEYS_RANDOM,
  NOEVICTION,
  ALLKEYS_ADAPTIVE,
  VOLATILE_ADAPTIVE;

  /** Whether keys without a deadline are safe. */
  public boolean volatileOnly() {
    return this == VOLATILE_LRU
        || this == VOLATILE_LFU
        || this == VOLATILE_RANDOM
        || this == VOLATILE_TTL
        || this == VOLATILE_ADAPTIVE;
  }

  public boolean ranksByRecency() {
    return this == VOLATILE_LRU || this == ALLKEYS_LRU;
  }

  public boolean isAdaptive() {
    return this == ALLKEYS_ADAPTIVE || this == VOLATILE_ADAPTIVE;
  }

  public boolean ranksByFrequency() {
    return this == VOLATILE_LFU || this == ALLKEYS_LFU;
  }
}
