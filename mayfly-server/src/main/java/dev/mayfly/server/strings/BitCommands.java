package dev.mayfly.server.strings;

import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.string.Bitmaps;
import dev.mayfly.engine.string.Strings;
import dev.mayfly.server.clients.ClientCommands;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;
import java.util.ArrayList;
import java.util.List;

/** Strings as arrays of bits. */
public final class BitCommands {
  static final Event SETBIT = new Event('$', "setbit");
  static final Local<Bitmaps> BITMAPS = new Local<>(dispatcher -> new Bitmaps());

  /** Inclusive bit positions; empty if {@code first > last}. */
  private record Range(long first, long last) {
    static Range of(long start, long end, boolean inBits, int bytes) {
      long units = inBits ? bytes * 8L : bytes;
      long first = Math.max(0, start < 0 ? units + start : start);
      long last = Math.min(units - 1, Math.max(0, end < 0 ? units + end : end));
      return first > last
          ? new Range(0, -1)
          : inBits ? new Range(first, last) : new Range(first * 8, last * 8 + 7);
    }
  }

  private BitCommands() {}

  public static void install(Core core) {
    Declarer bits = core.commands().group(Group.BITMAP);
    bits.add("getbit", 3, "key offset", "Returns one bit.", BitCommands::getBit)
        .flags(READONLY, FAST)
        .key("RO access");
    bits.add(
            "setbit",
            4,
            "key offset 0|1",
            "Sets one bit and returns its old value.",
            BitCommands::setBit)
        .flags(WRITE, DENYOOM, BRIEF)
        .key("RW access update");
    bits.add(
            "bitcount",
            -2,
            "key [start [end [BYTE | BIT]]]",
            "Counts the bits that are set.",
            BitCommands::count)
        .flags(READONLY)
        .key("RO access");
    bits.add(
            "bitpos",
            -3,
            "key 0|1 [start [end [BYTE | BIT]]]",
            "Finds the first bit that is clear, or set.",
            BitCommands::position)
        .flags(READONLY)
        .key("RO access");
    bits.add(
            "bitop",
            -4,
            "AND|OR|XOR|NOT destination key [key ...]",
            "Combines strings bit by bit.",
            BitCommands::combine)
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(2, "OW update"), KeySpec.range(3, -1, 1, "RO access"));
    bits.add(
            "bitfield",
            -2,
            "key [GET type offset | SET type offset value | INCRBY type offset increment | OVERFLOW WRAP|SAT|FAIL] ...",
            "Reads and changes integers of any width.",
            call -> BitFields.run(call, true))
        .flags(WRITE, DENYOOM)
        .key("RW access update variable_flags");
    bits.add(
            "bitfield_ro",
            -2,
            "key [GET type offset ...]",
            "Reads integers of any width.",
            call -> BitFields.run(call, false))
        .flags(READONLY, FAST)
        .key("RO access");
  }

  /** Reads an offset in bits; with a width, {@code #n} stands for the nth field of that width. */
  static long offsetArg(Call call, int index, int width) {
    Slice text = call.arg(index);
    boolean inFields = width > 0 && text.length() > 1 && text.byteAt(0) == '#';
    long number =
        Decimal.parse(
            inFields ? new Slice().set(text.array(), text.offset() + 1, text.length() - 1) : text);
    int unit = inFields ? width : 1;
    if (number < 0 || number > (StringCommands.maxLength(call) * 8 - 1) / unit) {
      throw CommandError.of("bit offset is not an integer or out of range");
    }
    return number * unit;
  }

  /** Makes the string long enough to have this bit, and says whether that changed it. */
  static boolean extendTo(Call call, Key key, long lastBit) {
    int length = (int) (lastBit >> 3) + 1;
    int missing = length - Strings.length(key);
    if (missing > 0) {
      call.reserve(missing);
      Strings.pad(key, length);
    }
    return missing > 0;
  }

  private static void getBit(Call call) {
    long offset = offsetArg(call, 2, 0);
    call.reply().integer(call.local(BITMAPS).get(call.read(1, Kind.STRING), offset, 1));
  }

  private static void setBit(Call call) {
    long offset = offsetArg(call, 2, 0);
    long bit = call.longArg(3, 0, 1, "bit is not an integer or out of range");
    Key key = call.write(1, Kind.STRING);
    boolean grew = extendTo(call, key, offset);
    long old = call.local(BITMAPS).set(key, offset, 1, bit);
    if (grew || old != bit) {
      call.changed(key, SETBIT);
    }
    call.reply().integer(old);
  }

  private static void count(Call call) {
    if (call.argc() > 5) {
      throw CommandError.syntax();
    }
    long start = call.argc() > 2 ? call.longArg(2) : 0;
    long end = call.argc() > 3 ? call.longArg(3) : -1;
    boolean inBits = call.argc() > 4 && ClientCommands.choice(call.arg(4), "BIT", "BYTE");
    Key key = call.read(1, Kind.STRING);
    Range range = Range.of(start, end, inBits, Strings.length(key));
    boolean empty = range.first > range.last || (start < 0 && end < 0 && start > end);
    call.reply().integer(empty ? 0 : call.local(BITMAPS).count(key, range.first, range.last));
  }

  private static void position(Call call) {
    long bit = call.longArg(2);
    if (bit != 0 && bit != 1) {
      throw CommandError.of("The bit argument must be 1 or 0.");
    }
    if (call.argc() > 6) {
      throw CommandError.syntax();
    }
    long start = call.argc() > 3 ? call.longArg(3) : 0;
    boolean inBits = call.argc() > 5 && ClientCommands.choice(call.arg(5), "BIT", "BYTE");
    boolean hasEnd = call.argc() > 4;
    long end = hasEnd ? call.longArg(4) : -1;
    Key key = call.read(1, Kind.STRING);
    Range range = Range.of(start, end, inBits, Strings.length(key));
    if (range.first > range.last) {
      call.reply().integer(bit == 0 && !key.exists() ? 0 : -1);
      return;
    }
    long found = call.local(BITMAPS).find(key, bit == 1, range.first, range.last);
    // Without an end, the string counts as followed by zeros.
    call.reply().integer(found < 0 && bit == 0 && !hasEnd ? range.last + 1 : found);
  }

  private static void combine(Call call) {
    Bitmaps.Operator operator = operator(call.arg(1));
    if (operator == Bitmaps.Operator.NOT && call.argc() != 4) {
      throw CommandError.of("BITOP NOT must be called with a single source key.");
    }
    List<Bytes> sources = new ArrayList<>();
    int length = 0;
    for (int index = 3; index < call.argc(); index++) {
      Key source =
          Call.require(
              call.open(index - 2, call.database(), call.arg(index), Intent.READ), Kind.STRING);
      sources.add(source.exists() ? source.bytes() : Slice.of(""));
      length = Math.max(length, Strings.length(source));
    }
    call.reserve(length);
    Key target = call.open(2, Intent.WRITE);
    if (length > 0) {
      call.local(BITMAPS).combine(operator, sources, length, target);
      call.changed(target, SetCommands.SET);
    } else if (target.exists()) {
      call.delete(target);
    }
    call.reply().integer(length);
  }

  private static Bitmaps.Operator operator(Slice word) {
    for (Bitmaps.Operator operator : Bitmaps.Operator.values()) {
      if (word.is(operator.name())) {
        return operator;
      }
    }
    throw CommandError.syntax();
  }
}
