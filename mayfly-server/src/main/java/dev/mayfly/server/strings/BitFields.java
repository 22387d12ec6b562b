package dev.mayfly.server.strings;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.string.Bitmaps;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.resp.Reply;
import java.util.ArrayList;
import java.util.List;

/** BITFIELD: a string as integers of any width, at any bit. */
final class BitFields {
  private enum Verb {
    GET,
    SET,
    INCRBY
  }

  private enum Overflow {
    WRAP,
    SAT,
    FAIL
  }

  private record Field(boolean signed, int width) {
    long max() {
      return signed ? (1L << (width - 1)) - 1 : (1L << width) - 1;
    }

    long min() {
      return signed ? -max() - 1 : 0;
    }

    /** The value of the low bits of a number. */
    long wrap(long bits) {
      int unused = Long.SIZE - width;
      return signed ? bits << unused >> unused : bits << unused >>> unused;
    }
  }

  private record Step(Verb verb, Field field, long offset, long operand, Overflow overflow) {
    /** Positive if the result would be above the field's range, negative if below. */
    int excess(long old) {
      if (verb == Verb.SET) {
        // To an unsigned field, a negative number is a very large one.
        return operand > field.max() || (!field.signed && operand < 0)
            ? 1
            : operand < field.min() ? -1 : 0;
      }
      long sum = old + operand;
      boolean wrapped = ((old ^ sum) & (operand ^ sum)) < 0;
      return wrapped || sum > field.max() || sum < field.min() ? Long.signum(operand) : 0;
    }
  }

  private BitFields() {}

  static void run(Call call, boolean mayWrite) {
    List<Step> steps = parse(call);
    long lastWritten = -1;
    for (Step step : steps) {
      lastWritten =
          step.verb == Verb.GET
              ? lastWritten
              : Math.max(lastWritten, step.offset + step.field.width - 1);
    }
    boolean writes = lastWritten >= 0;
    if (writes && !mayWrite) {
      throw CommandError.of("BITFIELD_RO only supports the GET subcommand");
    }
    Key key = writes ? call.write(1, Kind.STRING) : call.read(1, Kind.STRING);
    boolean grew = writes && BitCommands.extendTo(call, key, lastWritten);
    boolean written = false;
    call.reply().array(steps.size());
    for (Step step : steps) {
      written |= apply(step, key, grew, call.local(BitCommands.BITMAPS), call.reply());
    }
    if (grew || written) {
      call.changed(key, written ? BitCommands.SETBIT : Event.SILENT);
    }
  }

  /** Says whether it wrote something new. */
  private static boolean apply(Step step, Key key, boolean grew, Bitmaps bitmaps, Reply reply) {
    Field field = step.field;
    long old = field.wrap(bitmaps.get(key, step.offset, field.width));
    if (step.verb == Verb.GET) {
      reply.integer(old);
      return false;
    }
    int excess = step.excess(old);
    if (excess != 0 && step.overflow == Overflow.FAIL) {
      reply.nil();
      return false;
    }
    long value = field.wrap(step.verb == Verb.SET ? step.operand : old + step.operand);
    if (excess != 0 && step.overflow == Overflow.SAT) {
      value = excess > 0 ? field.max() : field.min();
    }
    bitmaps.set(key, step.offset, field.width, value);
    reply.integer(step.verb == Verb.SET ? old : value);
    return grew || value != old;
  }

  private static List<Step> parse(Call call) {
    List<Step> steps = new ArrayList<>();
    Overflow overflow = Overflow.WRAP;
    for (int index = 2; index < call.argc(); ) {
      Slice word = call.arg(index);
      if (word.is("OVERFLOW") && index + 1 < call.argc()) {
        overflow = overflow(call.arg(index + 1));
        index += 2;
        continue;
      }
      Verb verb = word.is("GET") ? Verb.GET : word.is("SET") ? Verb.SET : Verb.INCRBY;
      int words = verb == Verb.GET ? 3 : 4;
      if (!word.is(verb.name()) || index + words > call.argc()) {
        throw CommandError.syntax();
      }
      Field field = field(call.arg(index + 1));
      long offset = BitCommands.offsetArg(call, index + 2, field.width);
      steps.add(
          new Step(verb, field, offset, verb == Verb.GET ? 0 : call.longArg(index + 3), overflow));
      index += words;
    }
    return steps;
  }

  private static Overflow overflow(Slice word) {
    for (Overflow overflow : Overflow.values()) {
      if (word.is(overflow.name())) {
        return overflow;
      }
    }
    throw CommandError.of("Invalid OVERFLOW type specified");
  }

  private static Field field(Slice type) {
    int letter = type.length() < 2 ? 0 : type.byteAt(0);
    long width =
        letter == 0
            ? 0
            : Decimal.parse(new Slice().set(type.array(), type.offset() + 1, type.length() - 1));
    if (width < 1 || width > (letter == 'i' ? Long.SIZE : letter == 'u' ? Long.SIZE - 1 : 0)) {
      throw CommandError.of(
          "Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.");
    }
    return new Field(letter == 'i', (int) width);
  }
}
