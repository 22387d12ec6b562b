package dev.mayfly.server.hashes;

import static dev.mayfly.engine.Key.NO_DEADLINE;

import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.keys.Deadlines;
import dev.mayfly.server.members.Members;
import java.util.BitSet;

/**
 * Gives some of a command's fields one deadline, or none, or removes them if it has come.
 *
 * <p>The log names only the fields that changed. A replay sees dead fields as living, and would
 * bring back any that the command named and passed over.
 */
final class Retiming {
  static final Event HEXPIRE = new Event('h', "hexpire");

  private static final Event HPERSIST = new Event('h', "hpersist");

  /** As in Valkey, it is of the class of hashes here, and of expiry when time brings it about. */
  private static final Event HEXPIRED = new Event('h', "hexpired");

  private static final Local<Retiming> LOCAL =
      new Local<>(dispatcher -> new Retiming(dispatcher.local(Hashes.CURSOR)));

  private final HashCursor hash;

  /** The indexes of the arguments that name them. */
  private final BitSet changedFields = new BitSet();

  private long deadlineMillis;
  private boolean removes;

  private Retiming(HashCursor hash) {
    this.hash = hash;
  }

  /** Starts on the hash that the call has open. */
  static Retiming start(Call call, long deadlineMillis) {
    Retiming retiming = call.local(LOCAL);
    retiming.changedFields.clear();
    retiming.deadlineMillis = deadlineMillis;
    retiming.removes = Deadlines.hasCome(call, deadlineMillis);
    return retiming;
  }

  boolean removes() {
    return removes;
  }

  /** Deals with the current field, which an argument names, and says whether that changed it. */
  boolean apply(int index) {
    if (removes) {
      hash.remove();
    } else if (deadlineMillis != NO_DEADLINE || hash.deadlineMillis() != NO_DEADLINE) {
      hash.setDeadline(deadlineMillis);
    } else {
      return false;
    }
    changedFields.set(index);
    return true;
  }

  /** Logs and reports the changes, if there were any. */
  void finish(Call call) {
    if (changedFields.isEmpty()) {
      return;
    }
    if (call.logs()) {
      log(call);
    }
    if (removes) {
      call.accessor().counts().expiredFields += changedFields.cardinality();
      Members.reportRemoval(call, hash, HEXPIRED);
    } else {
      call.changed(hash.key(), deadlineMillis == NO_DEADLINE ? HPERSIST : HEXPIRE);
    }
  }

  private void log(Call call) {
    Effects effect;
    if (removes) {
      effect = call.effect("HDEL").add(call.arg(1));
    } else {
      effect =
          deadlineMillis == NO_DEADLINE
              ? call.effect("HPERSIST").add(call.arg(1))
              : call.effect("HPEXPIREAT").add(call.arg(1)).add(deadlineMillis);
      effect.add("FIELDS").add(changedFields.cardinality());
    }
    for (int index = changedFields.nextSetBit(0);
        index >= 0;
        index = changedFields.nextSetBit(index + 1)) {
      effect.add(call.arg(index));
    }
  }
}
