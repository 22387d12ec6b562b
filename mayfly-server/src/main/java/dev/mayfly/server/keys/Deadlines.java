package dev.mayfly.server.keys;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.Observer.Removal;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Event;

/** Changes to an existing key's deadline, for every command that makes one. */
public final class Deadlines {
  private Deadlines() {}

  /** Whether a deadline that a client gives ends the key at once. */
  public static boolean hasCome(Call call, long deadlineMillis) {
    return deadlineMillis != Key.NO_DEADLINE
        && deadlineMillis <= call.nowMillis()
        && !call.session().replaying
        && !call.core().isImporting();
  }

  /** Sets the deadline, or ends the key if that has come. */
  public static void set(Call call, Key key, long askedMillis, boolean relative) {
    if (hasCome(call, askedMillis)) {
      end(call, key);
    } else {
      put(call, key, call.deadlineForKey(key, askedMillis, relative));
    }
  }

  private static void put(Call call, Key key, long deadlineMillis) {
    key.setDeadline(deadlineMillis);
    if (call.logs()) {
      call.effect("PEXPIREAT").add(key.name()).add(deadlineMillis);
    }
    call.changed(key, Event.EXPIRE);
  }

  /** Removes a key that has been given a deadline in the past. */
  public static void end(Call call, Key key) {
    if (call.logs()) {
      call.effect("DEL").add(key.name());
    }
    call.markForLog();
    call.dispatcher().changes().announceRemoval(key, Removal.EXPIRED);
    key.delete();
    call.accessor().counts().expired++;
  }

  /** Says whether there was a deadline to remove. A rule may allow only its latest in its place. */
  public static boolean remove(Call call, Key key) {
    boolean had = key.deadlineMillis() != Key.NO_DEADLINE;
    long latestMillis =
        key.exists() ? call.deadlineForKey(key, Key.NO_DEADLINE, false) : Key.NO_DEADLINE;
    if (latestMillis != Key.NO_DEADLINE) {
      put(call, key, latestMillis);
      return had;
    }
    if (!had) {
      return false;
    }
    key.setDeadline(Key.NO_DEADLINE);
    if (call.logs()) {
      call.effect("PERSIST").add(key.name());
    }
    call.changed(key, Event.PERSIST);
    return true;
  }
}
