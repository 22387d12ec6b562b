package dev.mayfly.server.core;

import dev.mayfly.engine.Accessor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Counts that one thread keeps without synchronizing, or a sum of such. */
public final class Tally {
  /** Scripts can invent error codes, so only this many are told apart. */
  private static final int MAX_ERROR_CODES = 128;

  public final Accessor.Counts keys;
  public long changes;
  public long errors;
  public long bytesReceived;
  public long bytesSent;

  final long[] calls = new long[CommandTable.MAX_COMMANDS];
  final long[] nanos = new long[CommandTable.MAX_COMMANDS];
  private final long[] rejected = new long[CommandTable.MAX_COMMANDS];
  private final long[] failed = new long[CommandTable.MAX_COMMANDS];
  private final @Nullable Durations[] durations = new Durations[CommandTable.MAX_COMMANDS];
  private final Map<String, Long> errorsByCode = new ConcurrentHashMap<>();
  private volatile boolean shown = true;

  Tally(Accessor.Counts keys) {
    this.keys = keys;
  }

  public long calls() {
    long total = 0;
    for (long count : calls) {
      total += count;
    }
    return total;
  }

  public long calls(Command command) {
    return calls[command.id];
  }

  public long nanos(Command command) {
    return nanos[command.id];
  }

  public long rejected(Command command) {
    return rejected[command.id];
  }

  public long failed(Command command) {
    return failed[command.id];
  }

  public @Nullable Durations durations(Command command) {
    return durations[command.id];
  }

  public void countDuration(Command command, long nanosEach, int calls) {
    durationsAt(command.id).record(nanosEach, calls);
  }

  /**
   * Whether this thread's commands appear in the totals and the logs, as all but an onlooker's do.
   */
  public boolean isShown() {
    return shown;
  }

  public Map<String, Long> errorsByCode() {
    return errorsByCode;
  }

  /** For an error that a handler writes instead of throwing it. */
  public void countFailed(Command command, CommandError error) {
    failed[command.id]++;
    countError(error, command.group() == Group.SCRIPTING);
  }

  /** For a script that fails with a command's error, which has been counted already. */
  public void countFailed(Command command) {
    failed[command.id]++;
  }

  public void countRejected(@Nullable Command command, CommandError error) {
    if (command != null) {
      rejected[command.id]++;
    }
    countError(error, false);
  }

  /** Adds another tally, or with a sign of -1 subtracts it. */
  void add(Tally other, int sign) {
    addCounts(other, sign);
    for (int id = 0; other.shown && id < durations.length; id++) {
      Durations theirs = other.durations[id];
      if (theirs != null) {
        durationsAt(id).add(theirs, sign);
      }
    }
  }

  void addCounts(Tally other, int sign) {
    keys.expired += sign * other.keys.expired;
    keys.freedLater += sign * other.keys.freedLater;
    keys.expiredFields += sign * other.keys.expiredFields;
    keys.evicted += sign * other.keys.evicted;
    changes += sign * other.changes;
    if (!other.shown) {
      return;
    }
    keys.hits += sign * other.keys.hits;
    keys.misses += sign * other.keys.misses;
    errors += sign * other.errors;
    bytesReceived += sign * other.bytesReceived;
    bytesSent += sign * other.bytesSent;
    for (int id = 0; id < calls.length; id++) {
      calls[id] += sign * other.calls[id];
      nanos[id] += sign * other.nanos[id];
      rejected[id] += sign * other.rejected[id];
      failed[id] += sign * other.failed[id];
    }
    other.errorsByCode.forEach((code, count) -> errorsByCode.merge(code, sign * count, Long::sum));
    errorsByCode.values().removeIf(count -> count == 0);
  }

  void hide() {
    shown = false;
  }

  private Durations durationsAt(int id) {
    Durations found = durations[id];
    if (found == null) {
      found = new Durations();
      durations[id] = found;
    }
    return found;
  }

  private static boolean isCodeLetter(char letter) {
    return Character.isLetterOrDigit(letter) || letter == '_';
  }

  /** Only a script can make up codes without end, so only its codes are limited. */
  private void countError(CommandError error, boolean fromScript) {
    errors++;
    int end = 0;
    while (end < error.text().length() && isCodeLetter(error.text().charAt(end))) {
      end++;
    }
    String code = end == 0 || end > 32 ? "ERR" : error.text().substring(0, end);
    boolean fits =
        !fromScript || errorsByCode.size() < MAX_ERROR_CODES || errorsByCode.containsKey(code);
    errorsByCode.merge(fits ? code : "ERRORSTATS_OVERFLOW", 1L, Long::sum);
  }
}
