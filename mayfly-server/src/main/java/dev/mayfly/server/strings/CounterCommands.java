package dev.mayfly.server.strings;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.string.Strings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command.Handler;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.LongDouble;

/** Arithmetic on strings that hold numbers. A missing key counts as 0, and a deadline is kept. */
public final class CounterCommands {
  private static final Event INCRBY = new Event('$', "incrby");
  private static final Event INCRBYFLOAT = new Event('$', "incrbyfloat");
  private static final Local<Slice> DIGITS = new Local<>(dispatcher -> new Slice());

  /** No number is longer, so no more of a value need be read to refuse it. */
  private static final int MAX_NUMBER_BYTES = 6000;

  private CounterCommands() {}

  public static void install(Core core) {
    Declarer strings = core.commands().group(Group.STRING);
    declare(strings, "incr", "", "Adds 1 to an integer.", call -> add(call, 1));
    declare(strings, "decr", "", "Subtracts 1 from an integer.", call -> add(call, -1));
    declare(
        strings, "incrby", " increment", "Adds to an integer.", call -> add(call, call.longArg(2)));
    declare(
        strings, "decrby", " decrement", "Subtracts from an integer.", CounterCommands::subtract);
    declare(
        strings,
        "incrbyfloat",
        " increment",
        "Adds to a floating-point number.",
        CounterCommands::addFloat);
  }

  /** The sum, or Valkey's error if it does not fit a long. */
  public static long sum(long value, long increment) {
    try {
      return Math.addExact(value, increment);
    } catch (ArithmeticException overflow) {
      throw CommandError.of("increment or decrement would overflow");
    }
  }

  /** The sum as text, or Valkey's error if it is not finite. */
  public static Slice sum(LongDouble value, LongDouble increment) {
    LongDouble sum = value.plus(increment);
    if (!sum.isFinite()) {
      throw CommandError.of("increment would produce NaN or Infinity");
    }
    return Slice.of(sum.toString());
  }

  /** Enough of a stored value to parse it as a number, in a reused slice. */
  public static Slice digits(Call call, Bytes value) {
    return call.local(DIGITS).load(value, 0, Math.min(value.length(), MAX_NUMBER_BYTES));
  }

  private static void declare(
      Declarer strings, String name, String amount, String summary, Handler handler) {
    strings
        .add(name, amount.isEmpty() ? 2 : 3, "key" + amount, summary, handler)
        .flags(Flag.WRITE, Flag.DENYOOM, Flag.FAST)
        .key("RW access update");
  }

  private static void subtract(Call call) {
    long decrement = call.longArg(2);
    if (decrement == Long.MIN_VALUE) {
      throw CommandError.of("decrement would overflow");
    }
    add(call, -decrement);
  }

  private static void add(Call call, long increment) {
    Key key = call.write(1, Kind.STRING);
    Slice digits = digits(call, key);
    long value = Decimal.parse(digits);
    if (!Decimal.isValid(digits, value)) {
      throw CommandError.of(CommandError.NOT_AN_INTEGER);
    }
    long sum = sum(value, increment);
    Strings.set(key, digits.load(sum), key.deadlineMillis());
    call.changed(key, INCRBY);
    call.reply().integer(sum);
  }

  private static void addFloat(Call call) {
    Key key = call.write(1, Kind.STRING);
    LongDouble value = LongDouble.parse(digits(call, key));
    LongDouble increment = LongDouble.parse(call.arg(2));
    if (value == null || increment == null) {
      throw CommandError.of(CommandError.NOT_A_FLOAT);
    }
    Slice text = sum(value, increment);
    Strings.set(key, text, key.deadlineMillis());
    if (call.logs()) {
      call.effect("SET").add(key.name()).add(text).add("KEEPTTL");
    }
    call.changed(key, INCRBYFLOAT);
    call.reply().bulk(text);
  }

  private static Slice digits(Call call, Key key) {
    return key.exists() ? digits(call, key.bytes()) : call.local(DIGITS).load(0);
  }
}
