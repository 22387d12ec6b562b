package dev.mayfly.server.keys;

import dev.mayfly.engine.Key;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Event;

/** Changes to an existing key's deadline, for every command that makes one. */
public final class Deadlines {
  private Deadlines() {}

  /** Whether a deadline that a client gives ends the key at once. */
  public static boolean hasCome(Call call, long deadlineMillis) {
    return deadlineMillis != Key.NO_DEADLINE && deadlineMillis <= call.nowMillis() && !call.session().replaying;
  }

  /** Sets the deadline, or ends the key if that has come. */
  public static void set(Call call, Key key, long deadlineMillis) {
    if (hasCome(call, deadlineMillis)) {
      end(call, key);
      return;
    }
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
    key.delete();
    call.accessor().counts().expired++;
    call.changed(key, Event.EXPIRED);
  }

  /** Says whether there was a deadline to remove. */
  public static boolean remove(Call call, Key key) {
    if (key.deadlineMillis() == Key.NO_DEADLINE) {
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
