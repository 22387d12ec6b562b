package dev.mayfly.server.config;

/**
 * How much of the Java heap each of its users may fill. Data lives elsewhere, so these shares are
 * what keeps one client from exhausting it for all.
 */
public final class HeapShares {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  /** The queued transactions, subscriptions, watches and blocked commands of all clients. */
  public static final long CLIENT_STATE_BYTES = HEAP_BYTES / 4;

  /** All that, and the messages on their way to clients. */
  public static final long CLIENT_BYTES = HEAP_BYTES / 2;

  /** The copies of stored data that one command works on. */
  public static final long COMMAND_BYTES = HEAP_BYTES / 4;

  public static final long TRACKING_TABLE_BYTES = HEAP_BYTES / 8;

  /** What function libraries keep in their variables between calls. */
  public static final long LIBRARY_STATE_BYTES = HEAP_BYTES / 8;

  /** Each word of a request takes an object, and often a copy. */
  public static final int REQUEST_WORDS = (int) Math.min(HEAP_BYTES / 512, Integer.MAX_VALUE);

  /** Compiled Lua can be 80 times as large as its source, and the compiler needs more still. */
  private static final long LUA_SOURCE_BYTES = HEAP_BYTES / 512;

  private HeapShares() {}

  /** So much Lua source, or less if the heap is small. */
  public static long luaSourceBytes(long wanted) {
    return Math.min(wanted, LUA_SOURCE_BYTES);
  }
}
