package dev.mayfly.server.snapshot;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.rdb.StreamState;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decoded values on their way to the store, as a flat row of words that each carry a number. With
 * them gathered, a record can be sized once, cache misses overlap, and another thread can build.
 *
 * <pre>
 * run:           key name + deadline | part...
 * string, list element, set member:   bytes
 * sorted set member:                  bytes + score
 * hash field:                         name + deadline | value
 * stream entry:                       + count of fields and values | field + millis | value + sequence | ...
 * </pre>
 */
final class ValueBatch {
  /** A value, or as much of one as is in this batch. */
  static final class Run {
    Kind kind = Kind.STRING;
    int database;

    /** The word that is the key's name, and the first word after the run. */
    int name;

    int end;

    /** Whether the value began in an earlier batch. */
    boolean continues;

    int expectedParts;

    /** Where in its file the value starts. */
    long offset;

    @Nullable StreamState streamState;
  }

  static final int FULL_BYTES = 128 * 1024;
  private static final int FULL_WORDS = 4096;
  private static final int MAX_KEPT_BYTES = 8 * FULL_BYTES;
  private static final byte[] NO_BYTES = {};

  private byte[] bytes = NO_BYTES;

  /** Where each word starts, and last where the next would. */
  private int[] starts = new int[16];

  private long[] numbers = new long[16];
  private int words;
  private Run[] runs = {};
  private int runCount;

  int bytes() {
    return starts[words];
  }

  /** Whether it has reached so many times its usual size. It always takes more. */
  boolean isFull(int times) {
    return words >= times * FULL_WORDS || bytes() >= times * FULL_BYTES;
  }

  /** Starts a run, whose fields the caller sets and whose name is the next word. */
  Run addRun() {
    if (runCount == runs.length) {
      Run[] old = runs;
      runs = new Run[2 * runCount + 1];
      Arrays.setAll(runs, index -> index < old.length ? old[index] : new Run());
    }
    Run run = runs[runCount++];
    run.name = words;
    run.streamState = null;
    return run;
  }

  /** Adds a word to the last run. */
  void add(byte[] array, int offset, int length, long number) {
    int start = bytes();
    if (length > bytes.length - start || words + 1 == starts.length) {
      grow(Math.addExact(start, length));
    }
    System.arraycopy(array, offset, bytes, start, length);
    numbers[words++] = number;
    starts[words] = start + length;
    runs[runCount - 1].end = words;
  }

  int runCount() {
    return runCount;
  }

  Run run(int index) {
    return runs[index];
  }

  /** Points slices away from a batch that has grown too large to keep, so that it can go. */
  void release(Slice... views) {
    for (int i = 0; i < views.length && bytes.length > MAX_KEPT_BYTES; i++) {
      views[i].set(NO_BYTES, 0, 0);
    }
  }

  Slice word(int index, Slice into) {
    return into.set(bytes, starts[index], starts[index + 1] - starts[index]);
  }

  long number(int word) {
    return numbers[word];
  }

  ValueBatch clear() {
    words = 0;
    runCount = 0;
    bytes = bytes.length > MAX_KEPT_BYTES ? NO_BYTES : bytes;
    return this;
  }

  private void grow(int neededBytes) {
    if (neededBytes > bytes.length) {
      bytes = Arrays.copyOf(bytes, neededBytes + Math.min(neededBytes, FULL_BYTES / 2));
    }
    if (words + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
      numbers = Arrays.copyOf(numbers, starts.length);
    }
  }
}
