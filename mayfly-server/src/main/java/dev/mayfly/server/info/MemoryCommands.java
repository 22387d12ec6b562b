package dev.mayfly.server.info;

import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.READONLY;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.evict.Eviction;
import dev.mayfly.engine.memory.PagePool;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;

/** MEMORY, and the settings of the memory limit. */
public final class MemoryCommands {
  private MemoryCommands() {}

  public static void install(Core core) {
    followSettings(core.config(), core.store().eviction());
    core.info().add("Memory", (call, fields) -> MemoryFigures.of(call).fillInfo(call, fields));
    Declarer commands = core.commands().group(Group.SERVER);
    commands.container("memory", "Tells where memory goes.");
    commands
        .add(
            "memory|usage",
            -3,
            "key [SAMPLES count]",
            "Returns the bytes that a key and its value take.",
            MemoryCommands::usage)
        .flags(READONLY)
        .keys(KeySpec.at(2, "RO"));
    commands
        .add(
            "memory|stats",
            2,
            "",
            "Returns figures about memory.",
            call -> MemoryFigures.of(call).replyWithStats(call.reply()))
        .flags(ALL_SHARDS);
    commands
        .add(
            "memory|doctor",
            2,
            "",
            "Describes the use of memory in words.",
            MemoryCommands::describe)
        .flags(ALL_SHARDS);
    commands
        .add("memory|malloc-stats", 2, "", "The same as MEMORY DOCTOR.", MemoryCommands::describe)
        .flags(LOADING, ALL_SHARDS);
    commands
        .add("memory|purge", 2, "", "Returns free memory to the system now.", MemoryCommands::purge)
        .flags(LOADING);
  }

  private static void followSettings(Config config, Eviction eviction) {
    config.watch(Settings.MAXMEMORY, eviction::setLimitBytes);
    config.watch(Settings.MAXMEMORY_POLICY, eviction::setPolicy);
    config.watch(Settings.MAXMEMORY_SAMPLES, eviction::setSamples);
    config.watch(Settings.LFU_LOG_FACTOR, eviction.frequency()::setLogFactor);
    config.watch(Settings.LFU_DECAY_TIME, eviction.frequency()::setDecayMinutes);
  }

  private static void usage(Call call) {
    for (int index = 3; index < call.argc(); index += 2) {
      if (!call.arg(index).is("SAMPLES")
          || index + 1 == call.argc()
          || call.longArg(index + 1) < 0) {
        throw CommandError.syntax();
      }
    }
    Key key = call.open(2, Intent.INSPECT);
    if (key.exists()) {
      call.reply().integer(key.footprint());
    } else {
      call.reply().nil();
    }
  }

  private static void describe(Call call) {
    call.reply().verbatim("txt", MemoryFigures.of(call).describe());
  }

  private static void purge(Call call) {
    PagePool pool = call.core().store().pool();
    boolean released = true;
    while (released) {
      released = pool.releaseExtent();
    }
    call.reply().ok();
  }
}
