package dev.mayfly.server.snapshot;

import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.evict.Eviction;
import dev.mayfly.engine.evict.Frequency;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.keys.Deadlines;
import dev.mayfly.server.rdb.Payload;
import java.io.IOException;

/** The commands that carry one key's value to another server. */
public final class DumpCommands {
  private static final Event RESTORED = new Event('g', "restore");
  private static final Local<ValueBuilder> BUILDER =
      new Local<>(dispatcher -> new ValueBuilder(dispatcher.accessor()));
  private static final long ABSENT = -1;
  private static final int MAX_FREQUENCY = 255;

  private static final class Options {
    boolean replaces;
    boolean absolute;
    long idleSeconds = ABSENT;
    long frequency = ABSENT;
  }

  private DumpCommands() {}

  public static void install(Core core) {
    Declarer keys = core.commands().group(Group.GENERIC);
    keys.add(
            "dump", 2, "key", "Returns a value in the form that RESTORE takes.", DumpCommands::dump)
        .flags(READONLY)
        .key("RO access");
    keys.add(
            "restore",
            -4,
            "key ttl payload [REPLACE] [ABSTTL] [IDLETIME seconds] [FREQ frequency]",
            "Creates a key from what DUMP returned, here or in Valkey or Redis.",
            DumpCommands::restore)
        .flags(WRITE, DENYOOM)
        .key("OW update")
        .categories(Category.DANGEROUS);
    keys.add(
            "migrate",
            -6,
            "host port key db timeout [COPY] [REPLACE] [AUTH password | AUTH2 user password] [KEYS"
                + " key [key ...]]",
            "Moves keys to another server.",
            call -> new Migration(call).run())
        .flags(WRITE)
        .keys(
            KeySpec.at(3, "RW access delete"),
            KeySpec.allAfter("KEYS", 6, "RW access delete incomplete"))
        .categories(Category.DANGEROUS);
    core.info().add("Stats", (_, fields) -> fields.put("migrate_cached_sockets", 0));
  }

  static byte[] payload(Call call, Key key) {
    boolean compressing = call.core().config().get(SnapshotSettings.RDBCOMPRESSION);
    return Payload.of(compressing, records -> new ValueEncoder(records).write(key));
  }

  private static void dump(Call call) {
    Key key = call.open(1, Intent.READ);
    if (key.exists()) {
      call.reply().bulk(payload(call, key));
    } else {
      call.reply().nil();
    }
  }

  private static void restore(Call call) {
    Options options = parse(call);
    Key key = call.open(1, Intent.WRITE);
    if (key.exists() && !options.replaces) {
      throw new CommandError("BUSYKEY Target key name already exists.");
    }
    long ttl = call.longArg(2);
    if (ttl < 0) {
      throw CommandError.of("Invalid TTL value, must be >= 0");
    }
    long deadlineMillis =
        ttl == 0 ? Key.NO_DEADLINE : options.absolute ? ttl : call.nowMillis() + ttl;
    if (ttl > 0 && deadlineMillis < 0) {
      throw CommandError.of("invalid expire time in 'restore' command");
    }
    Key built = build(call, key, deadlineMillis);
    boolean ends = Deadlines.hasCome(call, deadlineMillis);
    if (ends && call.reportsExpiry(key)) {
      built.setDeadline(deadlineMillis);
      key.moveFrom(built);
      call.changed(key, RESTORED);
      Deadlines.end(call, key);
    } else if (ends) {
      built.delete();
      if (key.exists()) {
        logDeletion(call, key);
        call.delete(key);
      }
    } else {
      deadlineMillis = call.deadlineForValue(key, deadlineMillis, !options.absolute);
      built.setDeadline(deadlineMillis);
      key.moveFrom(built);
      setHistory(call, key, options);
      if (call.logs()) {
        call.effect("RESTORE")
            .add(key.name())
            .add(Math.max(0, deadlineMillis))
            .add(call.args(), 3, call.argc())
            .add("ABSTTL");
      }
      call.changed(key, RESTORED);
    }
    call.reply().ok();
  }

  static void logDeletion(Call call, Key key) {
    if (call.logs()) {
      call.effect("DEL").add(key.name());
    }
  }

  /** Builds the value aside, so that a bad payload leaves the key as it is. */
  private static Key build(Call call, Key key, long deadlineMillis) {
    byte[] payload = call.arg(3).toArray();
    if (!Payload.isIntact(payload)) {
      throw CommandError.of("DUMP payload version or checksum are wrong");
    }
    ValueBuilder builder = call.local(BUILDER);
    Key scratch = call.accessor().openScratch(builder.key, key.shard());
    boolean whole = false;
    try {
      ValueSize size = new ValueSize();
      Payload.readValue(payload, size);
      call.reserve(size.bytes);
      Payload.readValue(payload, builder);
      whole = scratch.exists();
    } catch (IOException damage) {
      throw badData();
    } finally {
      if (scratch.exists()) {
        builder.finish(deadlineMillis);
        if (!whole) {
          scratch.delete();
        }
      }
    }
    if (!whole) {
      throw badData();
    }
    return scratch;
  }

  private static CommandError badData() {
    return CommandError.of("Bad data format");
  }

  private static void setHistory(Call call, Key key, Options options) {
    Eviction eviction = call.core().store().eviction();
    if (eviction.policy().ranksByFrequency()) {
      if (options.frequency != ABSENT) {
        key.setAccess(Frequency.history((int) options.frequency, call.nowMillis()));
      }
    } else if (options.idleSeconds != ABSENT && !eviction.policy().isAdaptive()) {
      key.setAccess(eviction.clock().stampFor(options.idleSeconds, call.nowMillis()));
    }
  }

  private static Options parse(Call call) {
    Options options = new Options();
    for (int at = 4; at < call.argc(); at++) {
      boolean hasValue = at + 1 < call.argc();
      if (call.arg(at).is("REPLACE")) {
        options.replaces = true;
      } else if (call.arg(at).is("ABSTTL")) {
        options.absolute = true;
      } else if (call.arg(at).is("IDLETIME") && hasValue && options.frequency == ABSENT) {
        options.idleSeconds = call.longArg(++at);
        if (options.idleSeconds < 0) {
          throw CommandError.of("Invalid IDLETIME value, must be >= 0");
        }
      } else if (call.arg(at).is("FREQ") && hasValue && options.idleSeconds == ABSENT) {
        options.frequency = call.longArg(++at);
        if (options.frequency < 0 || options.frequency > MAX_FREQUENCY) {
          throw CommandError.of("Invalid FREQ value, must be >= 0 and <= 255");
        }
      } else {
        throw CommandError.syntax();
      }
    }
    return options;
  }
}
