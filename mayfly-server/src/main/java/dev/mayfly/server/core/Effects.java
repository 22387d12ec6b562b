package dev.mayfly.server.core;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.RespWriter;
import java.util.Arrays;

/**
 * The commands that would repeat what one command, transaction or script did, at any later time.
 * They are gathered only while there is a {@link Log}.
 */
public final class Effects {
  /** Takes effects while their locks are held, which puts them in the order that they had. */
  public interface Log {
    void append(Effects effects);
  }

  private static final int INITIAL_BYTES = 1024;
  private static final int MAX_KEPT_BYTES = 1 << 20;

  /** Lends its buffer, so that the log copies the words only once. */
  private static final class Words extends RespWriter {
    Words() {
      super(INITIAL_BYTES);
    }

    Slice view(int from, int to, Slice view) {
      return view.set(buffer, from, to - from);
    }

    void move(int from, int to, int bytes) {
      System.arraycopy(buffer, from, buffer, to, bytes);
    }

    void truncate(int kept) {
      length = kept;
    }

    void clear() {
      length = 0;
      buffer = buffer.length > MAX_KEPT_BYTES ? new byte[INITIAL_BYTES] : buffer;
    }
  }

  private final Words words = new Words();
  private final Slice view = new Slice();
  private int[] databases = new int[4];
  private int[] wordCounts = new int[4];
  private int[] starts = new int[4];
  private boolean[] removals = new boolean[4];
  private int count;

  /** Starts a command, whose name and arguments follow. */
  public Effects begin(int database) {
    if (count == starts.length) {
      databases = Arrays.copyOf(databases, 2 * count);
      wordCounts = Arrays.copyOf(wordCounts, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count);
      removals = Arrays.copyOf(removals, 2 * count);
    }
    removals[count] = false;
    databases[count] = database;
    wordCounts[count] = 0;
    starts[count++] = (int) words.position();
    return this;
  }

  /** As {@link #begin}, for what expiry or eviction has done. */
  Effects beginRemoval(int database) {
    begin(database);
    removals[count - 1] = true;
    return this;
  }

  public Effects add(Bytes word) {
    words.bulk(word);
    wordCounts[count - 1]++;
    return this;
  }

  public Effects add(String word) {
    return add(Slice.of(word));
  }

  public Effects add(long number) {
    return add(view.load(number));
  }

  /** Adds the words from index {@code from} up to, but without, {@code to}. */
  public Effects add(Args args, int from, int to) {
    for (int index = from; index < to; index++) {
      add(args.get(index));
    }
    return this;
  }

  /** How many commands there are. */
  public int count() {
    return count;
  }

  public int database(int command) {
    return databases[command];
  }

  public int wordCount(int command) {
    return wordCounts[command];
  }

  /** A command's words as bulk strings, without the array's header, in a reused slice. */
  public Slice encodedWords(int command) {
    return words.view(
        starts[command], command + 1 < count ? starts[command + 1] : (int) words.position(), view);
  }

  /**
   * Drops the commands from index {@code first} on, except those of expiry and eviction: no replica
   * would ever make those by itself.
   */
  public void keepOnlyRemovalsFrom(int first) {
    if (first >= count) {
      return;
    }
    int kept = first;
    int end = starts[first];
    for (int command = first; command < count; command++) {
      if (removals[command]) {
        int bytes = encodedWords(command).length();
        words.move(starts[command], end, bytes);
        databases[kept] = databases[command];
        wordCounts[kept] = wordCounts[command];
        removals[kept] = true;
        starts[kept++] = end;
        end += bytes;
      }
    }
    words.truncate(end);
    count = kept;
  }

  void clear() {
    count = 0;
    words.clear();
  }
}
