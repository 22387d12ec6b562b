package dev.mayfly.server.core;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Databases;
import dev.mayfly.engine.Store;
import dev.mayfly.engine.evict.Evictor;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Reply;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands for one thread: checks, makes room, locks, calls the handler, logs and unlocks.
 *
 * <p>It never waits for long. When a lock or room cannot be had promptly, {@link #dispatch} returns
 * false with nothing done, and the caller tries again after serving others.
 */
public final class Dispatcher implements AutoCloseable {
  final Admission admission;
  private final Core core;
  private final Store store;
  private final Changes changes;
  private final Accessor accessor;
  private final Evictor evictor;
  private final Databases databases;
  private final Tally tally;
  private final Stopwatch stopwatch;
  private final Call outermost;
  private final Call repeated;
  private final ArrayDeque<Runnable> outbox = new ArrayDeque<>();
  private final ArrayDeque<Runnable> lastUnderLock = new ArrayDeque<>();
  private @Nullable Object[] locals = {};
  private @Nullable Call running;
  private Runnable pump = () -> {};
  private boolean draining;
  private boolean keepsLocks;

  public Dispatcher(Core core) {
    this.core = core;
    this.store = core.store();
    this.changes = new Changes(core, this);
    this.accessor = new Accessor(store, changes);
    this.evictor = new Evictor(accessor);
    this.databases = new Databases(accessor);
    this.tally = core.stats().enrol(accessor.counts());
    this.stopwatch = new Stopwatch(core, tally);
    this.admission = new Admission(core, evictor, stopwatch, tally);
    this.outermost = new Call(this, accessor, null);
    this.repeated = new Call(this, accessor, null);
  }

  public Core core() {
    return core;
  }

  public Accessor accessor() {
    return accessor;
  }

  public Changes changes() {
    return changes;
  }

  public Evictor evictor() {
    return evictor;
  }

  public Databases databases() {
    return databases;
  }

  public Tally tally() {
    return tally;
  }

  /** The innermost call that is running; none during background expiry or eviction. */
  public @Nullable Call running() {
    return running;
  }

  @SuppressWarnings("unchecked") // only the local's own maker fills its place
  public <T> T local(Local<T> local) {
    if (local.index >= locals.length) {
      locals = Arrays.copyOf(locals, local.index + 1);
    }
    Object value = locals[local.index];
    if (value == null) {
      value = local.maker.apply(this);
      locals[local.index] = value;
    }
    return (T) value;
  }

  /** Reads the clocks, before one session's requests. Returns the time. */
  public long beginBatch() {
    return stopwatch.start();
  }

  /** To be called while the last request's arguments are still valid. */
  public void endBatch() {
    keepsLocks = false;
    accessor.releaseKept();
    stopwatch.stop();
  }

  /**
   * Runs a request, or replies why not, and says whether it did either.
   *
   * @param found what {@link CommandTable#find} gave for it
   */
  public boolean dispatch(Session session, @Nullable Command found, Args args, Reply reply) {
    boolean done = true;
    try {
      Call call = outermost.begin(session, CommandTable.check(found, args), args, reply);
      session.lastCommand = found;
      Gate[] gates = core.gates.all();
      if (gates.length > 0) {
        accessor.releaseKept(); // a gate may wait for another thread
      }
      done = admission.admits(call) && queueOrRun(call, gates);
    } catch (CommandError refusal) {
      admission.refuse(session, found, refusal, reply);
    }
    if (!outbox.isEmpty()) {
      drainOutbox();
    }
    return done;
  }

  /**
   * Runs a command inside the running one, whose locks must cover its keys.
   *
   * @throws CommandError if the call is refused or fails, before it has replied
   */
  public void dispatchNested(
      Call parent, Session session, Command command, Args args, Reply reply) {
    Call call = parent.child().begin(session, command, args, reply);
    try {
      CommandTable.check(command, args);
      admission.passesGates(call);
    } catch (CommandError refusal) {
      tally.countRejected(command, refusal);
      throw refusal;
    }
    if (command.has(Flag.WRITE)) {
      parent.noteNestedWrite();
    }
    long start = stopwatch.beforeNested(parent.command(), command);
    try {
      execute(call);
    } catch (CommandError failure) {
      tally.countFailed(command, failure);
      throw failure;
    } finally {
      stopwatch.afterNested(session, command, args, start);
    }
  }

  /**
   * Runs a blocked command once more, between commands and under locks that cover its keys. It has
   * been counted already.
   */
  public void rerun(Session session, Command command, Args args, Reply reply) {
    Call call = repeated.begin(session, command, args, reply);
    call.repeat = true;
    try {
      admission.passesGates(call);
    } catch (CommandError refusal) {
      tally.countRejected(command, refusal);
      reply.error(refusal.text());
      return;
    }
    tally.calls[command.id]--;
    try {
      run(call);
    } finally {
      endCall();
    }
  }

  /** Counts and times a blocked command that is about to reply, after a last run of this length. */
  public void endWait(Session session, Command command, Args args, long nanos) {
    stopwatch.afterWait(session, command, args, nanos);
  }

  /** Has something done when the outermost command has ended, while its locks are still held. */
  public void beforeUnlock(Runnable task) {
    lastUnderLock.add(task);
  }

  /** Runs the tasks given to {@link #beforeUnlock}, which may add more, and drops all locks. */
  public void unlock() {
    try {
      while (!lastUnderLock.isEmpty()) {
        lastUnderLock.remove().run();
      }
    } finally {
      accessor.unlock();
    }
  }

  /**
   * Lets quick commands pass their locks on to the next, until {@link #endBatch}. Whoever does
   * anything slow between two of them calls {@link Accessor#releaseKept} first.
   */
  public void keepLocks() {
    keepsLocks = true;
  }

  /** Throws if a gate would refuse {@code command} inside the running one. Nothing runs. */
  public void checkGates(Call parent, Command command) {
    admission.passesGates(
        parent.child().begin(parent.session(), command, parent.args(), parent.reply()));
  }

  /** Has something done once this thread holds no lock, and before it runs its next command. */
  public void afterUnlock(Runnable task) {
    outbox.add(task);
  }

  /** Runs the tasks given to {@link #afterUnlock}. They may dispatch, and add more. */
  public void drainOutbox() {
    if (draining) {
      return;
    }
    draining = true;
    try {
      for (Runnable task = outbox.poll(); task != null; task = outbox.poll()) {
        accessor.releaseKept();
        task.run();
      }
    } finally {
      draining = false;
    }
  }

  /** Lets the thread's other clients be served, from inside a command that has run for long. */
  public void serveOthers() {
    pump.run();
  }

  public void setPump(Runnable pump) {
    this.pump = pump;
  }

  /** Hands its counts over to the server's totals. */
  @Override
  public void close() {
    core.stats().retire(tally);
  }

  private boolean queueOrRun(Call call, Gate[] passed) {
    Command command = call.command();
    Session session = call.session();
    if (!admission.makesRoom(call, command.demandOf(call))) {
      return false;
    }
    Transaction transaction = session.transaction;
    if (transaction != null && !command.has(Flag.NOT_QUEUED)) {
      transaction.add(command, call.args(), core);
      call.reply().status("QUEUED");
      return true;
    }
    stopwatch.before(command);
    while (accessor.tryLock(command.shardsOf(call, store), stopwatch.clockMillis())) {
      if (core.gates.all() != passed) { // whoever added a gate under these locks relies on it
        accessor.unlock();
        break;
      }
      if (runAndUnlock(call)) {
        if (call.waits) {
          stopwatch.afterBlocking(command);
        } else {
          stopwatch.after(session, command, call.args());
        }
        return true;
      }
      if (!admission.makesRoom(call, call.reservedBytes)) {
        break;
      }
      if (call.outOfMemory) {
        throw CommandError.outOfMemory();
      }
    }
    return false;
  }

  /** Says whether the command ran, and did not ask for room instead. */
  private boolean runAndUnlock(Call call) {
    try {
      return run(call);
    } finally {
      endCall();
      if (keepsLocks && call.command().isQuick() && lastUnderLock.isEmpty()) {
        accessor.unlockLazily();
      } else {
        unlock();
      }
    }
  }

  private void endCall() {
    changes.unlocking();
    changes.commitEffects();
    accessor.setSeesDeadKeys(false);
  }

  private boolean run(Call call) {
    Session session = call.session();
    accessor.setRecordsAccess(!session.noTouch);
    accessor.setSeesDeadKeys(session.replaying || (session.importSource && core.isImporting()));
    try {
      execute(call);
      return true;
    } catch (CommandError failure) {
      tally.countFailed(call.command(), failure);
      call.reply().error(failure.text());
      return true;
    } catch (Admission.NeedsRoom restart) {
      call.repeat = true;
      tally.calls[call.command().id]--;
      return false;
    }
  }

  private void execute(Call call) {
    Command command = call.command();
    running = call;
    tally.calls[command.id]++;
    call.lifetimes = core.lifetimesOf(call);
    boolean succeeded = false;
    try {
      command.handler.run(call);
      succeeded = true;
    } catch (MemoryExhaustedException exhausted) {
      throw CommandError.outOfMemory();
    } finally {
      if (call.changedData && !call.gaveEffects && changes.logs()) {
        changes.effects().begin(call.database()).add(call.args(), 0, call.argc());
      }
      if (call.lifetimes != null) {
        call.lifetimes.end(succeeded);
      }
      for (Consumer<Call> hook : core.afterCall.all()) {
        hook.accept(call);
      }
      running = call.parent();
    }
  }
}
