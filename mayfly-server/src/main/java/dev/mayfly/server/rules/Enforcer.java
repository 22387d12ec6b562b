package dev.mayfly.server.rules;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Lifetimes;
import dev.mayfly.server.rules.RuleCounts.Count;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies the rules to the calls of one dispatcher, whatever their command or type.
 *
 * <p>Setting a deadline may move a key's record from under the handler's cursors. So, unless the
 * handler asks for the deadline itself, the key's {@link Visit} is queued and settled when the call
 * ends. That also puts the deadline into the log after the command's own effect.
 */
final class Enforcer implements Lifetimes {
  private static final int MAX_SPARE_VISITS = 256;

  private final Dispatcher dispatcher;
  private final Accessor accessor;
  private final Key reopened;
  private final List<Visit> queue = new ArrayList<>();
  private final List<Visit> spare = new ArrayList<>();

  /** Each handle's latest visit. */
  private @Nullable Visit[] visits = new Visit[2];

  /** Whether each handle is on a key under a rule, so that its visit is current. */
  private boolean[] ruled = new boolean[2];

  private int lastHandle;
  private Rulebook book;
  private Group group = Group.GENERIC;

  Enforcer(Dispatcher dispatcher, Rulebook book) {
    this.dispatcher = dispatcher;
    this.accessor = dispatcher.accessor();
    this.reopened = accessor.newKey();
    this.book = book;
  }

  Enforcer begin(Call call, Rulebook book) {
    this.book = book;
    this.group = call.command().group();
    return this;
  }

  @Override
  public void opened(int handle, Key key, Intent intent) {
    if (handle >= visits.length) {
      visits = Arrays.copyOf(visits, 2 * handle);
      ruled = Arrays.copyOf(ruled, 2 * handle);
    }
    lastHandle = handle;
    ruled[handle] = false;
    Rulebook.Entry entry = book.match(key.name());
    if (entry == null) {
      return;
    }
    if (intent.isCounted() && dispatcher.tally().isShown()) {
      entry.counts().add(key.exists() ? Count.HITS : Count.MISSES, key);
    }
    if (intent == Intent.WRITE
        || intent == Intent.READ_WRITE
        || (intent == Intent.READ && entry.rule().sliding())) {
      visit(handle, entry, key, usesValue(intent));
    }
  }

  @Override
  public void changed(int handle) {
    Visit visit = visitOf(handle);
    // Commands for keys of any type, such as RENAME, can only replace a value whole.
    if (visit != null && visit.noteChange(group != Group.GENERIC)) {
      enqueue(visit);
    }
  }

  @Override
  public long deadlineForValue(int handle, long askedMillis, boolean relative) {
    Visit visit = visitOf(handle);
    return visit == null ? askedMillis : visit.decideForValue(askedMillis, relative);
  }

  @Override
  public long deadlineForKey(int handle, long askedMillis, boolean relative) {
    Visit visit = visitOf(handle);
    return visit == null ? askedMillis : visit.decideForKey(askedMillis, relative);
  }

  @Override
  public boolean reportsExpiry(int handle) {
    Visit visit = visitOf(handle);
    return visit != null && visit.hasExpiryLog();
  }

  @Override
  public void end(boolean succeeded) {
    if (!queue.isEmpty()) {
      // While writes are paused the data must stand still, so reads do not slide.
      settleQueue(succeeded && accessor.store().removesKeys());
    }
  }

  /**
   * A write to a collection looks into it even if it then changes nothing. A SET NX or EXPIRE NX
   * that fails does not, or those who wait for a lock would keep it alive.
   */
  private boolean usesValue(Intent intent) {
    return intent != Intent.WRITE || (group != Group.STRING && group != Group.GENERIC);
  }

  private void visit(int handle, Rulebook.Entry entry, Key key, boolean usesValue) {
    Visit visit = visits[handle];
    if (visit == null || visit.queued) {
      visit = spare.isEmpty() ? new Visit(entry, key) : spare.removeLast();
      visits[handle] = visit;
    }
    ruled[handle] = true;
    visit.handle = handle;
    visit.begin(entry, key, usesValue);
    if (visit.slides()) {
      enqueue(visit);
    }
  }

  private @Nullable Visit visitOf(int handle) {
    return handle < ruled.length && ruled[handle] ? visits[handle] : null;
  }

  private void enqueue(Visit visit) {
    if (!visit.queued) {
      visit.queued = true;
      visit.database = visit.key.database();
      visit.name.load(visit.key.name());
      queue.add(visit);
    }
  }

  /** Only the handle opened last is sure to be current, and only until another key is settled. */
  private void settleQueue(boolean slidesReads) {
    Visit current = visitOf(lastHandle);
    while (!queue.isEmpty()) {
      Visit visit = queue.removeLast();
      visit.queued = false;
      if (visits[visit.handle] != visit && spare.size() < MAX_SPARE_VISITS) {
        spare.add(visit);
      }
      if (slidesReads || visit.isWritten()) {
        settle(
            visit,
            visit == current
                ? visit.key
                : accessor.open(reopened, visit.database, visit.name, Intent.INSPECT));
      }
      current = null;
    }
  }

  private void settle(Visit visit, Key key) {
    if (!key.exists()) {
      return;
    }
    long deadlineMillis = visit.settle(key);
    if (deadlineMillis != key.deadlineMillis()) {
      accessor.beforeChange(key);
      try {
        key.setDeadline(deadlineMillis);
      } catch (MemoryExhaustedException exhausted) {
        return; // The command has replied and cannot fail now. The key's next write tries again.
      }
      if (!visit.isWritten()) {
        dispatcher.changes().countSilentChange();
      }
      if (dispatcher.changes().logs()) {
        dispatcher
            .changes()
            .effects()
            .begin(visit.database)
            .add("PEXPIREAT")
            .add(visit.name)
            .add(deadlineMillis);
      }
    }
  }
}
