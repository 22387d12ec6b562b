package dev.mayfly.server.hll;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.MAY_REPLICATE;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hll.CorruptSketchException;
import dev.mayfly.engine.hll.HyperLogLog;
import dev.mayfly.engine.hll.Registers;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command.Handler;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;

/** Counts distinct elements in sketches of at most 12 KB. */
public final class HyperLogLogCommands {
  public static final Setting<Long> MAX_SPARSE_BYTES =
      Setting.of(
          "hll-sparse-max-bytes",
          Types.size(0, Long.MAX_VALUE),
          3000L,
          "The size past which a HyperLogLog takes its dense form of 12 KB, which is faster to add to.");

  private static final Local<HyperLogLog> SKETCHES = new Local<>(_ -> new HyperLogLog());
  private static final Event PFADD = new Event('$', "pfadd");
  private static final int SELF_TEST_ELEMENTS = 100_000;

  /** Six times the standard error of 0.81%. */
  private static final double SELF_TEST_TOLERANCE = 0.049;

  private interface SketchHandler {
    void run(Call call, HyperLogLog sketches);
  }

  private HyperLogLogCommands() {}

  public static void install(Core core) {
    Declarer commands = core.commands().group(Group.HYPERLOGLOG);
    commands
        .add(
            "pfadd",
            -2,
            "key [element ...]",
            "Adds elements to a HyperLogLog.",
            handler(HyperLogLogCommands::add))
        .flags(WRITE, DENYOOM, FAST)
        .key("RW insert");
    commands
        .add(
            "pfcount",
            -2,
            "key [key ...]",
            "Estimates how many distinct elements were added.",
            handler(HyperLogLogCommands::count))
        .flags(READONLY, MAY_REPLICATE)
        .keys(KeySpec.range(1, -1, 1, "RW access"));
    commands
        .add(
            "pfmerge",
            -2,
            "destination [source ...]",
            "Merges HyperLogLogs into one.",
            handler(HyperLogLogCommands::merge))
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(1, "RW access insert"), KeySpec.range(2, -1, 1, "RO access"));
    commands
        .add(
            "pfdebug",
            3,
            "GETREG|DECODE|ENCODING|TODENSE key",
            "Shows a HyperLogLog's registers or form.",
            handler(HyperLogLogCommands::debug))
        .flags(WRITE, DENYOOM, ADMIN)
        .keys(KeySpec.at(2, "RW access"));
    commands
        .add(
            "pfselftest",
            1,
            "",
            "Checks the estimates of a trial HyperLogLog.",
            handler(HyperLogLogCommands::selfTest))
        .flags(ADMIN, ALL_SHARDS);
  }

  private static Handler handler(SketchHandler handler) {
    return call -> {
      try {
        handler.run(call, call.local(SKETCHES));
      } catch (CorruptSketchException corrupt) {
        throw new CommandError("INVALIDOBJ " + corrupt.getMessage());
      }
    };
  }

  private static void add(Call call, HyperLogLog sketches) {
    Key key = open(call, 1, Intent.WRITE);
    boolean changed = sketches.add(key, call::arg, 2, call.argc(), maxSparseBytes(call));
    if (changed) {
      call.changed(key, PFADD);
    }
    call.reply().integer(changed);
  }

  private static void count(Call call, HyperLogLog sketches) {
    if (call.argc() > 2) {
      Registers union = sketches.startUnion();
      mergeArguments(call, sketches, union);
      call.reply().integer(union.estimate());
      return;
    }
    // Remembering the count changes no register, so it is neither reported nor logged.
    long count = sketches.lastCount(open(call, 1, Intent.READ));
    call.reply().integer(count >= 0 ? count : sketches.recount(call.open(1, Intent.WRITE)));
  }

  private static void merge(Call call, HyperLogLog sketches) {
    Registers union = sketches.startUnion();
    boolean allSparse = mergeArguments(call, sketches, union);
    Key destination = call.open(1, Intent.WRITE);
    sketches.store(destination, union, allSparse ? maxSparseBytes(call) : 0);
    call.changed(destination, PFADD);
    call.reply().ok();
  }

  /** Says whether all of them were sparse. */
  private static boolean mergeArguments(Call call, HyperLogLog sketches, Registers union) {
    boolean allSparse = true;
    for (int at = 1; at < call.argc(); at++) {
      Key key = open(call, at, Intent.READ);
      allSparse &= sketches.isSparse(key);
      sketches.mergeInto(union, key);
    }
    return allSparse;
  }

  private static void debug(Call call, HyperLogLog sketches) {
    Key key = open(call, 2, Intent.WRITE);
    if (!key.exists()) {
      throw CommandError.of("The specified key does not exist");
    }
    Slice action = call.arg(1);
    boolean sparse = sketches.isSparse(key);
    if (action.is("ENCODING")) {
      call.reply().status(sparse ? "sparse" : "dense");
    } else if (action.is("DECODE")) {
      if (!sparse) {
        throw CommandError.of("HLL encoding is not sparse");
      }
      call.reply().bulk(sketches.describeRuns(key));
    } else if (action.is("TODENSE")) {
      makeDense(call, sketches, key);
      call.reply().integer(sparse);
    } else if (action.is("GETREG")) {
      Registers registers = makeDense(call, sketches, key);
      call.reply().array(Registers.COUNT);
      for (int index = 0; index < Registers.COUNT; index++) {
        call.reply().integer(registers.get(index));
      }
    } else {
      throw CommandError.of("Unknown PFDEBUG subcommand '" + action + "'");
    }
  }

  private static Registers makeDense(Call call, HyperLogLog sketches, Key key) {
    Registers registers = sketches.startUnion();
    sketches.mergeInto(registers, key);
    if (sketches.isSparse(key)) {
      sketches.store(key, registers, 0);
      call.changed(key, Event.SILENT);
    }
    return registers;
  }

  private static void selfTest(Call call, HyperLogLog sketches) {
    Key key = call.accessor().openScratch(call.accessor().newKey(), call.core().store().shard(0));
    Slice element = new Slice();
    try {
      for (int added = 0, goal = 1; goal <= SELF_TEST_ELEMENTS; added = goal, goal *= 10) {
        sketches.add(key, element::load, added, goal, maxSparseBytes(call));
        long estimate = sketches.recount(key);
        if (Math.abs(estimate - goal) > Math.ceil(goal * SELF_TEST_TOLERANCE)) {
          throw new CommandError("TESTFAILED " + goal + " elements were counted as " + estimate);
        }
      }
    } finally {
      key.delete();
    }
    call.reply().ok();
  }

  private static Key open(Call call, int index, Intent intent) {
    Key key = Call.require(call.open(index, intent), Kind.STRING);
    if (key.exists() && !call.local(SKETCHES).isSketch(key)) {
      throw new CommandError("WRONGTYPE Key is not a valid HyperLogLog string value.");
    }
    return key;
  }

  private static long maxSparseBytes(Call call) {
    return call.core().config().get(MAX_SPARSE_BYTES);
  }
}
