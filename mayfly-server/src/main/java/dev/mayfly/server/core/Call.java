package dev.mayfly.server.core;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Doubles;
import dev.mayfly.server.resp.Reply;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One run of a command, and all that its handler needs: arguments, keys, the time and the reply. It
 * is reused, so a handler keeps nothing of it.
 *
 * <p>Keys come in numbered handles. The short forms use handle 0, so a handler that needs two keys
 * at once opens the second in handle 1.
 */
public final class Call {
  private final Dispatcher dispatcher;
  private final Accessor accessor;
  private final @Nullable Call parent;
  private final Key firstKey;
  private Key[] handles;
  private @Nullable Call child;
  private @Nullable Session session;
  private @Nullable Command command;
  private @Nullable Args args;
  private @Nullable Reply reply;

  boolean repeat;
  boolean changedData;
  boolean gaveEffects;
  boolean outOfMemory;
  boolean waits;
  private boolean nestedWrite;
  long reservedBytes;
  @Nullable Lifetimes lifetimes;

  Call(Dispatcher dispatcher, Accessor accessor, @Nullable Call parent) {
    this.dispatcher = dispatcher;
    this.accessor = accessor;
    this.parent = parent;
    this.firstKey = accessor.newKey();
    this.handles = new Key[] {firstKey};
  }

  Call begin(Session session, Command command, Args args, Reply reply) {
    this.session = session;
    this.command = command;
    this.args = args;
    this.reply = reply;
    repeat = false;
    changedData = false;
    gaveEffects = false;
    outOfMemory = false;
    waits = false;
    nestedWrite = false;
    reservedBytes = 0;
    return this;
  }

  Call child() {
    if (child == null) {
      child = new Call(dispatcher, accessor, this);
    }
    return child;
  }

  /** Notes that a write is about to run inside this call. */
  void noteNestedWrite() {
    outermost().nestedWrite = true;
  }

  public Dispatcher dispatcher() {
    return dispatcher;
  }

  public Core core() {
    return dispatcher.core();
  }

  public Accessor accessor() {
    return accessor;
  }

  public Session session() {
    return requireNonNull(session);
  }

  public Command command() {
    return requireNonNull(command);
  }

  public Args args() {
    return requireNonNull(args);
  }

  public Reply reply() {
    return requireNonNull(reply);
  }

  /** The EXEC or script that made this call, if any. A nested call cannot block. */
  public @Nullable Call parent() {
    return parent;
  }

  /** Whether the handler has been started before for this request: it blocked, or needed room. */
  public boolean isRepeat() {
    return repeat;
  }

  /**
   * Whether it stands for a kind of command and will not run: see {@link Dispatcher#checkGates}.
   */
  public boolean isProbe() {
    return parent != null && args == parent.args;
  }

  public int database() {
    return session().database;
  }

  /** The time, which stands still for a whole command, transaction or script. */
  public long nowMillis() {
    return accessor.nowMillis();
  }

  public <T> T local(Local<T> local) {
    return dispatcher.local(local);
  }

  /** The count of words, the command's name included. */
  public int argc() {
    return args().count();
  }

  public Slice arg(int index) {
    return args().get(index);
  }

  public long longArg(int index) {
    return longArg(index, Long.MIN_VALUE, Long.MAX_VALUE, CommandError.NOT_AN_INTEGER);
  }

  /** Throws {@code problem} both for text that is no integer and for one out of range. */
  public long longArg(int index, long min, long max, String problem) {
    Slice text = arg(index);
    long number = Decimal.parse(text);
    if (!Decimal.isValid(text, number) || number < min || number > max) {
      throw CommandError.of(problem);
    }
    return number;
  }

  /** Throws Valkey's usual errors for text that is no integer, and for one out of range. */
  public long longArg(int index, long min, long max) {
    long number = longArg(index);
    if (number < min || number > max) {
      throw CommandError.of("value is out of range, value must between " + min + " and " + max);
    }
    return number;
  }

  public double doubleArg(int index, String problem) {
    double number = Doubles.parse(arg(index));
    if (Double.isNaN(number)) {
      throw CommandError.of(problem);
    }
    return number;
  }

  /** Opens an argument's key to read it. It may not exist; another kind is an error. */
  public Key read(int index, Kind kind) {
    return require(open(index, Intent.READ), kind);
  }

  /** Opens an argument's key to change it. It may not exist; another kind is an error. */
  public Key write(int index, Kind kind) {
    return require(open(index, Intent.WRITE), kind);
  }

  /** Opens an argument's key, of any kind. */
  public Key open(int index, Intent intent) {
    return open(0, firstKey, database(), arg(index), intent);
  }

  public Key open(int handle, int database, Slice name, Intent intent) {
    if (handle >= handles.length) {
      int had = handles.length;
      handles = Arrays.copyOf(handles, Math.max(handle + 1, 2 * had));
      for (int i = had; i < handles.length; i++) {
        handles[i] = accessor.newKey();
      }
    }
    return open(handle, handles[handle], database, name, intent);
  }

  /** Throws if the key exists and is of another kind. */
  public static Key require(Key key, Kind kind) {
    if (key.exists() && key.kind() != kind) {
      throw CommandError.wrongType();
    }
    return key;
  }

  /** Reports a change, once it is made. This is all that a handler does for any listener. */
  public void changed(Key key, Event event) {
    changedData = true;
    if (lifetimes != null) {
      lifetimes.changed(handleOf(key));
    }
    dispatcher.changes().changed(key, event);
  }

  /**
   * The deadline to store a new value with, given the one, or none, that the client asked for. A
   * handler that never asks gets the rules applied when it returns.
   *
   * @param relative whether the client gave a TTL, and not a point in time
   */
  public long deadlineForValue(Key key, long askedMillis, boolean relative) {
    return lifetimes == null
        ? askedMillis
        : lifetimes.deadlineForValue(handleOf(key), askedMillis, relative);
  }

  /** As {@link #deadlineForValue}, for a key that keeps its value. */
  public long deadlineForKey(Key key, long askedMillis, boolean relative) {
    return lifetimes == null
        ? askedMillis
        : lifetimes.deadlineForKey(handleOf(key), askedMillis, relative);
  }

  /**
   * Whether the value of a key that was opened to be written goes to an expiry log when it dies.
   */
  public boolean reportsExpiry(Key key) {
    return lifetimes != null && lifetimes.reportsExpiry(handleOf(key));
  }

  /** Deletes a key and reports that. */
  public void delete(Key key) {
    key.delete();
    changed(key, Event.DEL);
  }

  /** Has the command logged although it changed no key, as PUBLISH or a change to a group. */
  public void markForLog() {
    changedData = true;
  }

  /** Says that the command has not ended, and will be counted by {@link Dispatcher#endWait}. */
  public void markWaiting() {
    waits = true;
  }

  /** Whether this is a write, or the EXEC of one. */
  public boolean writes() {
    Transaction transaction = session().transaction;
    return command().has(Flag.WRITE)
        || (transaction != null
            && command().name().equals("exec")
            && transaction.anyHas(Flag.WRITE));
  }

  /**
   * Whether this {@link #writes}, and refusing it leaves nothing half done. A transaction is judged
   * as a whole by its EXEC, and a script by its first write.
   */
  public boolean beginsWriting() {
    return writes()
        && (parent == null || !(parent.command().name().equals("exec") || outermost().nestedWrite));
  }

  /** Whether effects are being logged. */
  public boolean logs() {
    return dispatcher.changes().logs();
  }

  /**
   * Starts an effect to log in place of this command, which is otherwise logged as it came. A
   * command that depends on the time or on chance needs this, if {@link #logs}.
   */
  public Effects effect(String commandName) {
    gaveEffects = true;
    return dispatcher.changes().effects().begin(database()).add(commandName);
  }

  /**
   * Makes room for what a command will store beyond its arguments. Call it before any change or
   * reply: to evict, the dispatcher may have to drop the locks and start the handler again.
   */
  public void reserve(long bytes) {
    dispatcher.admission.reserve(this, bytes);
  }

  /** Whether the room that the command {@link Command#demands} could not be made. */
  public boolean isOutOfMemory() {
    return outOfMemory;
  }

  private Call outermost() {
    return parent == null ? this : parent.outermost();
  }

  private int handleOf(Key key) {
    int handle = 0;
    while (handles[handle] != key) {
      handle++;
    }
    return handle;
  }

  private Key open(int handle, Key key, int database, Slice name, Intent intent) {
    accessor.open(key, database, name, intent);
    if (lifetimes != null) {
      lifetimes.opened(handle, key, intent);
    }
    if (!key.exists() && intent.isCounted()) {
      dispatcher.changes().noticed(key, Event.MISS);
    }
    return key;
  }
}
