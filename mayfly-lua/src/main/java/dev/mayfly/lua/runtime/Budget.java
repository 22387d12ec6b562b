package dev.mayfly.lua.runtime;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;

/**
 * What one run of a script may use, and the host's way of interrupting it.
 *
 * <p>Work is counted in ticks: a loop iteration, a call, or 64 bytes that a library handles. Every
 * few thousand ticks the host's hook runs and memory is checked, so a short script pays for
 * neither.
 *
 * <p>A script's memory is the growth of the Java heap since its first check. Garbage does not
 * count: a script is refused only if it is still over its limit after a collection.
 */
public final class Budget {
  /** How deep Lua functions may call each other. */
  public static final int MAX_CALL_DEPTH = 20_000;

  /** How deep calls may nest that pass through Java: pcall, metamethods, coroutines, callbacks. */
  public static final int MAX_NESTING = 200;

  /** The most values that one call of a library function returns. */
  public static final int MAX_RESULTS = 8000;

  static final long BYTES_PER_SOURCE_BYTE = 160;

  /** Compiled functions use the Java stack, so deeper calls go back to the interpreter. */
  private static final int MAX_COMPILED_DEPTH = 100;

  private static final int TICKS_PER_POLL = 4096;
  private static final int BYTES_PER_TICK = 64;
  private static final int LARGE_BYTES = 1 << 20;

  /** The serial collector gives an empty heap back to the system in this many steps. */
  private static final int COLLECTIONS_TO_SHRINK = 4;

  private static final long UNMEASURED = Long.MAX_VALUE;

  private final Runnable hook;
  private final long memoryLimitBytes;
  private final long initialHeapBytes = Runtime.getRuntime().totalMemory();
  private int fuel;
  private int nesting;
  private int compiledDepth;
  private long heapAtStart;
  private long growthToCollectAt;
  private boolean refused;

  /**
   * @param hook runs periodically on the script's thread, and may end the script by throwing {@link
   *     LuaError#fatal}
   * @param memoryLimitBytes what a script may hold, and at most 1 GiB or a third of the Java heap
   */
  public Budget(Runnable hook, long memoryLimitBytes) {
    this.hook = hook;
    this.memoryLimitBytes =
        Math.min(memoryLimitBytes, Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 3));
  }

  public void tick() {
    if (--fuel < 0) {
      poll();
    }
  }

  /** Accounts for work on {@code bytes} bytes. */
  public void spend(long bytes) {
    fuel -= (int) Math.min(bytes / BYTES_PER_TICK, TICKS_PER_POLL);
    tick();
  }

  /** Asks for {@code bytes} that are about to be allocated. What is granted fits an {@code int}. */
  public void reserve(long bytes) {
    if (bytes >= LARGE_BYTES) {
      checkMemory(bytes);
    }
    spend(bytes);
  }

  /** How far the heap has grown during this run, garbage included. */
  public long usedBytes() {
    Runtime runtime = Runtime.getRuntime();
    long used = runtime.totalMemory() - runtime.freeMemory();
    heapAtStart = Math.min(heapAtStart, used);
    return used - heapAtStart;
  }

  public long memoryLimitBytes() {
    return memoryLimitBytes;
  }

  /** The error that ends a script which needs too much memory. */
  public LuaError exhausted() {
    refused = true;
    return LuaError.fatal(LuaString.of("not enough memory"));
  }

  void reset() {
    fuel = TICKS_PER_POLL;
    nesting = 0;
    compiledDepth = 0;
    heapAtStart = UNMEASURED;
    growthToCollectAt = memoryLimitBytes;
  }

  /** Lets the heap shrink again after a script that was stopped for its memory. */
  void finish() {
    for (int i = 0; refused && i < COLLECTIONS_TO_SHRINK && heapHasSwollen(); i++) {
      System.gc();
    }
    refused = false;
  }

  void enterNested() {
    tick();
    if (nesting == MAX_NESTING) {
      throw LuaError.operation("C stack overflow");
    }
    nesting++;
  }

  void leaveNested() {
    nesting--;
  }

  boolean hasRoomForCompiled() {
    return compiledDepth < MAX_COMPILED_DEPTH;
  }

  void enterCompiled() {
    compiledDepth++;
    tick();
  }

  void leaveCompiled() {
    compiledDepth--;
  }

  private boolean heapHasSwollen() {
    return Runtime.getRuntime().totalMemory() > initialHeapBytes + memoryLimitBytes / 4;
  }

  private void poll() {
    fuel = TICKS_PER_POLL;
    hook.run();
    checkMemory(0);
  }

  private void checkMemory(long wanted) {
    if (wanted > memoryLimitBytes) {
      throw exhausted();
    }
    if (usedBytes() + wanted > growthToCollectAt) {
      System.gc();
      long held = usedBytes() + wanted;
      if (held > memoryLimitBytes) {
        throw exhausted();
      }
      growthToCollectAt = Math.max(memoryLimitBytes, held + memoryLimitBytes / 4);
    }
  }
}
