package dev.mayfly.server.hashes;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.resp.LongDouble;
import dev.mayfly.server.strings.CounterCommands;

/** Arithmetic on fields that hold numbers. A missing field counts as 0, and a deadline is kept. */
final class FieldCounterCommands {
  private static final Event HINCRBY = new Event('h', "hincrby");
  private static final Event HINCRBYFLOAT = new Event('h', "hincrbyfloat");
  private static final Slice ZERO = Slice.of("0");

  private FieldCounterCommands() {}

  static void declare(Declarer hashes) {
    hashes
        .add(
            "hincrby",
            4,
            "key field increment",
            "Adds to an integer in a field.",
            FieldCounterCommands::add)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW access update")
        .members(2, 2);
    hashes
        .add(
            "hincrbyfloat",
            4,
            "key field increment",
            "Adds to a floating-point number in a field.",
            FieldCounterCommands::addFloat)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW access update")
        .members(2, 2);
  }

  private static void add(Call call) {
    long increment = call.longArg(3);
    HashCursor hash = Hashes.write(call);
    boolean found = hash.find(call.arg(2));
    Slice digits = CounterCommands.digits(call, found ? hash.value() : ZERO);
    long value = Decimal.parse(digits);
    if (!Decimal.isValid(digits, value)) {
      throw CommandError.of("hash value is not an integer");
    }
    long sum = CounterCommands.sum(value, increment);
    hash.putFound(call.arg(2), digits.load(sum), found ? hash.deadlineMillis() : NO_DEADLINE);
    call.changed(hash.key(), HINCRBY);
    call.reply().integer(sum);
  }

  private static void addFloat(Call call) {
    LongDouble increment = LongDouble.parse(call.arg(3));
    if (increment == null) {
      throw CommandError.of(CommandError.NOT_A_FLOAT);
    }
    if (!increment.isFinite()) {
      throw CommandError.of("value is NaN or Infinity");
    }
    HashCursor hash = Hashes.write(call);
    boolean found = hash.find(call.arg(2));
    LongDouble value = LongDouble.parse(CounterCommands.digits(call, found ? hash.value() : ZERO));
    if (value == null) {
      throw CommandError.of("hash value is not a float");
    }
    Slice text = CounterCommands.sum(value, increment);
    long deadlineMillis = found ? hash.deadlineMillis() : NO_DEADLINE;
    hash.putFound(call.arg(2), text, deadlineMillis);
    if (call.logs() && deadlineMillis == NO_DEADLINE) {
      // Followers from before field deadlines have no HSETEX.
      call.effect("HSET").add(call.arg(1)).add(call.arg(2)).add(text);
    } else if (call.logs()) {
      call.effect("HSETEX")
          .add(call.arg(1))
          .add("KEEPTTL")
          .add("FIELDS")
          .add(1)
          .add(call.arg(2))
          .add(text);
    }
    call.changed(hash.key(), HINCRBYFLOAT);
    call.reply().bulk(text);
  }
}
