package dev.mayfly.server.keys;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.evict.Eviction;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import java.util.function.BiConsumer;

/** OBJECT, which looks at a key without counting as an access. */
public final class ObjectCommands {
  private static final String SWITCHING =
      " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.";

  private ObjectCommands() {}

  public static void install(Core core) {
    Declarer keys = core.commands().group(Group.GENERIC);
    keys.container("object", "Looks at how a key is kept.");
    declare(
        keys,
        "encoding",
        "Returns Valkey's name for the form of a value.",
        (call, key) -> call.reply().bulk(key.encoding()));
    declare(
        keys,
        "refcount",
        "Returns 1: values are never shared.",
        (call, key) -> call.reply().integer(1));
    declare(
        keys, "idletime", "Returns the seconds since the last access.", ObjectCommands::idleTime);
    declare(
        keys,
        "freq",
        "Returns the access counter, under an LFU policy.",
        ObjectCommands::frequency);
  }

  private static void declare(
      Declarer keys, String name, String summary, BiConsumer<Call, Key> answer) {
    keys.add(
            "object|" + name,
            3,
            "key",
            summary,
            call -> {
              Key key = call.open(2, Intent.PEEK);
              if (key.exists()) {
                answer.accept(call, key);
              } else {
                call.reply().nil();
              }
            })
        .flags(Flag.READONLY)
        .keys(KeySpec.at(2, "RO"));
  }

  private static void idleTime(Call call, Key key) {
    Eviction eviction = call.core().store().eviction();
    if (eviction.policy().ranksByFrequency()) {
      throw CommandError.of(
          "An LFU maxmemory policy is selected, idle time not tracked." + SWITCHING);
    }
    if (eviction.policy().isAdaptive()) {
      throw CommandError.of("An adaptive maxmemory policy is selected, idle time not tracked.");
    }
    call.reply().integer(eviction.clock().idleSeconds(key.access(), call.nowMillis()));
  }

  private static void frequency(Call call, Key key) {
    Eviction eviction = call.core().store().eviction();
    if (!eviction.policy().ranksByFrequency()) {
      throw CommandError.of(
          "An LFU maxmemory policy is not selected, access frequency not tracked." + SWITCHING);
    }
    call.reply().integer(eviction.frequency().count(key.access(), call.nowMillis()));
  }
}
