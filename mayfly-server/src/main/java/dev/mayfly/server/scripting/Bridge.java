package dev.mayfly.server.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.NumberPrinter;
import dev.mayfly.server.core.Authority;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Doubles;
import org.jspecify.annotations.Nullable;

/** {@code redis.call}: passes a running script's commands to the dispatcher, if it may run them. */
final class Bridge {
  /** A command counts as this much work, so that the watchdog looks in every few of them. */
  private static final int WORK_BYTES_PER_COMMAND = 8192;

  private static final int KEY_GUESSES = 3;

  private final Budget budget;
  private final Watchdog watchdog;
  private final LuaReply reply;
  private final Args args = new Args();

  private @Nullable Call call;
  private int keyCount;
  private int lastKey;
  private boolean readOnly;
  private boolean outOfMemory;
  private boolean propagates;

  Bridge(Budget budget, Watchdog watchdog) {
    this.budget = budget;
    this.watchdog = watchdog;
    this.reply = new LuaReply(budget);
  }

  /**
   * Prepares for a script.
   *
   * @param outOfMemory whether its first write must not be one that takes memory
   */
  void begin(Call running, int keyCount, boolean readOnly, boolean outOfMemory) {
    this.call = running;
    this.keyCount = keyCount;
    lastKey = 0;
    this.readOnly = readOnly;
    this.outOfMemory = outOfMemory;
    propagates = true;
    reply.setResp3(false);
  }

  void end() {
    call = null;
    args.release();
  }

  boolean isResp3() {
    return reply.isResp3();
  }

  void setResp3(boolean resp3) {
    reply.setResp3(resp3);
  }

  /** Whether the commands that follow reach the log and the replicas. */
  void setPropagates(boolean propagates) {
    this.propagates = propagates;
  }

  /** Runs a command. Its error is thrown if {@code raises}, and else returned as a table. */
  @Nullable Object call(@Nullable Object[] words, boolean raises) {
    budget.spend(WORK_BYTES_PER_COMMAND);
    reply.begin();
    try {
      dispatch(requireNonNull(call), words);
    } catch (CommandError error) {
      reply.begin();
      reply.error(error.text());
    }
    Object value = reply.take();
    if (raises && reply.failed()) {
      throw LuaError.of(value);
    }
    return value;
  }

  /**
   * The command that {@code words} name, if any.
   *
   * @throws CommandError unless they are strings and numbers, and at least one
   */
  @Nullable Command find(@Nullable Object[] words) {
    if (words.length == 0) {
      throw CommandError.of("Please specify at least one argument for this call");
    }
    args.clear();
    for (Object word : words) {
      byte[] bytes = word instanceof LuaString text ? text.bytes() : spell(word);
      args.add(bytes, 0, bytes.length);
    }
    return requireNonNull(call).core().commands().find(args);
  }

  /** Whether the script's user may run what {@link #find} has just found. */
  boolean permits(Command command) {
    Call running = requireNonNull(call);
    return running.core().service(Authority.class).permits(running.session(), command, args);
  }

  private void dispatch(Call parent, @Nullable Object[] words) {
    Command command = null;
    try {
      command = find(words);
      admit(command);
    } catch (CommandError refusal) {
      parent.dispatcher().tally().countRejected(command, refusal);
      throw refusal;
    }
    if (args.count() > 1) {
      recognize(args.get(1), parent);
    }
    Dispatcher dispatcher = parent.dispatcher();
    int effectsBefore = dispatcher.changes().effects().count();
    try {
      dispatcher.dispatchNested(parent, parent.session(), requireNonNull(command), args, reply);
    } finally {
      if (!propagates) {
        dispatcher.changes().effects().keepOnlyRemovalsFrom(effectsBefore);
      }
    }
  }

  /** The script's declared keys have been looked up already, and it tends to take them in turn. */
  private void recognize(Slice name, Call script) {
    int key = lastKey;
    for (int left = Math.min(keyCount, KEY_GUESSES); left > 0; left--) {
      Slice declared = script.arg(Scripting.FIRST_KEY + key);
      if (declared.equals(name)) {
        name.learnFrom(declared);
        lastKey = key;
        return;
      }
      key = key + 1 == keyCount ? 0 : key + 1;
    }
  }

  private void admit(@Nullable Command command) {
    if (command == null) {
      throw CommandError.of("Unknown command called from script");
    }
    if (!command.accepts(args.count())) {
      throw CommandError.of("Wrong number of args calling command from script");
    }
    if (command.has(Flag.NOSCRIPT)) {
      throw CommandError.of("This Valkey command is not allowed from script");
    }
    if (readOnly && (command.has(Flag.WRITE) || command.has(Flag.MAY_REPLICATE))) {
      throw CommandError.of("Write commands are not allowed from read-only scripts.");
    }
    // Once a script has written it may go on, since stopping it would leave its work half done.
    if (outOfMemory && command.has(Flag.DENYOOM) && !watchdog.hasWritten()) {
      throw CommandError.outOfMemory();
    }
    if (command.has(Flag.WRITE)) {
      watchdog.beforeWrite();
    }
  }

  /** A number in its shortest exact form. */
  private static byte[] spell(@Nullable Object word) {
    if (!(word instanceof Double number)) {
      throw CommandError.of("Command arguments must be strings or integers");
    }
    long whole = number.longValue();
    return Math.abs(number) <= 0x1p62 && (double) whole == number
        ? NumberPrinter.integer(Math.abs(whole), whole < 0)
        : Doubles.format(number).getBytes(ISO_8859_1);
  }
}
