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
import dev.mayfly.server.rdb.PayloadWriter;

/** The commands that carry one key's value to another server. */
public final class DumpCommands {
  private static final Event RESTORED = new Event('g', "restore");
  private static final Local<Restorer> RESTORER = new Local<>(Restorer::new);
  private static final Local<Dumper> DUMPER = new Local<>(_ -> new Dumper());
  private static final long ABSENT = -1;
  private static final int MAX_FREQUENCY = 255;

  private static final class Options {
    boolean replaces;
    boolean absolute;
    long idleSeconds = ABSENT;
    long frequency = ABSENT;
  }

  private static final class Dumper {
    final PayloadWriter writer = new PayloadWriter();
    final ValueEncoder values = new ValueEncoder(writer.records());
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
    Dumper dumper = call.local(DUMPER);
    dumper.writer.begin(call.core().config().get(SnapshotSettings.RDBCOMPRESSION));
    dumper.values.write(key);
    return dumper.writer.finish();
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
    Key built = call.local(RESTORER).restore(call, key, call.arg(3).toArray(), deadlineMillis);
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
      if (key.exists()) {
        key.delete(); // so that it counts as new
      }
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
