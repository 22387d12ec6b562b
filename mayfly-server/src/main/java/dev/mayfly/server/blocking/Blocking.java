package dev.mayfly.server.blocking;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.clients.ClientCommands;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.ChangeListener;
import dev.mayfly.server.core.Changes;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.Args;
import java.util.List;
import java.util.Map;

/**
 * Lets a command wait for keys. A handler that finds nothing calls {@link #await} instead of
 * replying. When one of its keys comes to hold the right kind of value, the handler runs again on
 * the thread that fed it, and either replies or calls {@code await} once more, keeping its place
 * and its first deadline. Feeding takes nothing but {@link Call#changed}.
 */
public final class Blocking implements ChangeListener {
  static final Local<Usher> USHER = new Local<>(Usher::new);

  private final Core core;
  private final Lines lines;
  private volatile boolean listening;

  private Blocking(Core core) {
    this.core = core;
    this.lines = new Lines(core.store().databases());
  }

  public static void install(Core core) {
    Blocking blocking = core.provide(Blocking.class, new Blocking(core));
    core.info().add("Clients", (_, fields) -> blocking.describe(fields));
    ClientCommands.declare(
            core,
            "unblock",
            -3,
            "client-id [TIMEOUT|ERROR]",
            "Ends a client's blocking command.",
            blocking::clientUnblock)
        .flags(Flag.ADMIN);
  }

  /** Whether a call may block. One in a transaction or script may not, nor one from a log. */
  public static boolean canWait(Call call) {
    return call.parent() == null && !call.session().replaying;
  }

  /**
   * Waits until one of the keys among these arguments holds a value of some kind. A timeout gives a
   * null array, which a call that cannot wait gets at once.
   *
   * @param deadlineMillis as {@link Timeouts} gives it
   */
  public static void await(Call call, Kind kind, int firstKey, int endOfKeys, long deadlineMillis) {
    await(call, call.args(), kind, false, firstKey, endOfKeys, deadlineMillis);
  }

  /**
   * Like the shorter form.
   *
   * @param args what to run again, with the same keys as the call
   * @param mindsLoss whether to run again also when a key goes or changes its kind
   */
  public static void await(
      Call call,
      Args args,
      Kind kind,
      boolean mindsLoss,
      int firstKey,
      int endOfKeys,
      long deadlineMillis) {
    if (!canWait(call)) {
      call.reply().nilArray();
      return;
    }
    call.markWaiting();
    Waiter again = call.session().attachment(Waiter.class);
    if (again != null) {
      again.keepWaiting();
      return;
    }
    Blocking blocking = call.core().service(Blocking.class);
    blocking.listen();
    new Waiter(blocking.lines, call, args.copy(), kind, mindsLoss)
        .begin(call.core().timers(), firstKey, endOfKeys, deadlineMillis);
  }

  /** Has a key's waiters look again after something that is no change to the key. */
  public static void signal(Call call, Key key) {
    call.core().service(Blocking.class).changed(call.dispatcher(), key, Event.SILENT);
  }

  /** Ends every wait with an error, as when the server becomes a replica. */
  public void failAll(Dispatcher by, CommandError error) {
    for (Line line : lines.in(Changes.ALL_DATABASES)) {
      for (Line.Place place = line.first(); place != null; place = place.next) {
        place.waiter.fail(by, error);
      }
    }
  }

  @Override
  public void changed(Dispatcher by, Key key, Event event) {
    Line line = lines.of(key);
    if (line != null) {
      by.local(USHER).signal(line);
    }
  }

  @Override
  public void flushing(Dispatcher by, int database) {
    lines.in(database).forEach(by.local(USHER)::signal);
  }

  @Override
  public void swapping(Dispatcher by, int first, int second) {
    flushing(by, first);
    flushing(by, second);
  }

  /** Until a client has blocked, changes cost nothing here. */
  private void listen() {
    if (!listening) {
      core.changeListeners.add(this);
      listening = true;
    }
  }

  private void clientUnblock(Call call) {
    if (call.argc() > 4) {
      throw CommandError.subcommandSyntax(call);
    }
    boolean withError = call.argc() == 4 && call.arg(3).is("ERROR");
    if (call.argc() == 4 && !withError && !call.arg(3).is("TIMEOUT")) {
      throw CommandError.of("CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
    }
    Session session = core.sessions().byId(call.longArg(2));
    Waiter waiter = session == null ? null : session.attachment(Waiter.class);
    CommandError error = new CommandError("UNBLOCKED client unblocked via CLIENT UNBLOCK");
    call.reply()
        .integer(
            waiter != null
                && (withError
                    ? waiter.fail(call.dispatcher(), error)
                    : waiter.timeOut(call.dispatcher())));
  }

  private void describe(Map<String, Object> fields) {
    List<Line> all = lines.in(Changes.ALL_DATABASES);
    fields.put("clients_in_timeout_table", lines.waitersWithTimeout.get());
    fields.put("total_blocking_keys", all.size());
    fields.put("total_blocking_keys_on_nokey", all.stream().filter(Line::mindsLoss).count());
  }
}
