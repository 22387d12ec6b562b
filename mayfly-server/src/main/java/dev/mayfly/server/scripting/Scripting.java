package dev.mayfly.server.scripting;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.KeySpec;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Installs scripts and functions, and holds what their commands share. */
public final class Scripting {
  /** Where the keys begin in a request that runs a script. */
  static final int FIRST_KEY = 3;

  final Watchdog watchdog;
  private final CommandTable commands;
  private @Nullable Sandbox sandbox;

  private Scripting(Core core) {
    this.commands = core.commands();
    this.watchdog = new Watchdog(core);
  }

  /** Also provides {@link FunctionLibraries}. */
  public static void install(Core core) {
    Scripting scripting = new Scripting(core);
    FunctionLibraries libraries =
        core.provide(FunctionLibraries.class, new FunctionLibraries(scripting::sandbox));
    new EvalCommands(scripting, core.stats()).install(core);
    new FunctionCommands(scripting, libraries).install(core);
  }

  /**
   * Declares a command that runs a script, and its read-only form.
   *
   * @param declaresNoWrites tells that of the script that a first argument stands for
   */
  static void declareRunner(
      CommandTable.Declarer commands,
      String name,
      String subject,
      String summary,
      Command.Handler handler,
      Predicate<Slice> declaresNoWrites) {
    String syntax = subject + " numkeys [key ...] [arg ...]";
    Flag[] flags = {
      Flag.NOSCRIPT, Flag.STALE, Flag.SKIP_MONITOR, Flag.NO_MANDATORY_KEYS, Flag.ALL_SHARDS
    };
    commands
        .add(name, -3, syntax, summary + ".", handler)
        .flags(flags)
        .flags(Flag.MAY_REPLICATE)
        .onlyReadsIf(args -> declaresNoWrites.test(args.get(1)))
        .keys(KeySpec.counted(2, 1, "RW access update"))
        .demands(_ -> 0);
    commands
        .add(name + "_ro", -3, syntax, summary + ", refusing its writes.", handler)
        .flags(flags)
        .flags(Flag.READONLY)
        .keys(KeySpec.counted(2, 1, "RO access"));
  }

  static int keyCount(Call call, String notANumber) {
    long count = call.longArg(2, Long.MIN_VALUE, Long.MAX_VALUE, notANumber);
    if (count > call.argc() - FIRST_KEY) {
      throw CommandError.of("Number of keys can't be greater than number of args");
    }
    if (count < 0) {
      throw CommandError.of("Number of keys can't be negative");
    }
    return (int) count;
  }

  /** Whether a FLUSH has no argument, or one of the two that both mean "at once" here. */
  static boolean hasFlushMode(Call call) {
    return call.argc() == 2
        || (call.argc() == 3 && (call.arg(2).is("SYNC") || call.arg(2).is("ASYNC")));
  }

  Sandbox sandbox() {
    if (sandbox == null) {
      sandbox = new Sandbox(commands, watchdog);
    }
    return sandbox;
  }

  void kill(Call call, Script.Kind kind) {
    watchdog.kill(kind);
    call.reply().ok();
  }
}
