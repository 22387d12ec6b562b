package dev.mayfly.server.scripting;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import dev.mayfly.server.resp.Doubles;
import dev.mayfly.server.resp.Reply;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes a command's reply as Lua values. It never throws, since a handler may be half way through a
 * change: a reply that is too large is dropped, and reported when it is taken.
 */
final class LuaReply extends Reply {
  private static final LuaString OK = LuaString.of("OK");
  private static final int BYTES_PER_VALUE = 48;
  private static final int INITIAL_VALUES = 64;
  private static final long UNKNOWN = -1;

  /** An aggregate whose elements start at {@code start}, and are complete at {@code end}. */
  private record Open(Shape shape, int start, long end, @Nullable Open outer) {}

  private final Budget budget;
  private @Nullable Object[] values = new Object[INITIAL_VALUES];
  private int count;
  private long bytes;
  private @Nullable Open open;
  private boolean failed;

  LuaReply(Budget budget) {
    this.budget = budget;
  }

  void begin() {
    Arrays.fill(values, 0, count, null);
    count = 0;
    bytes = 0;
    open = null;
    failed = false;
  }

  /** Whether the whole reply is an error. */
  boolean failed() {
    return failed;
  }

  /** The reply, whose size now counts against the script. */
  @Nullable Object take() {
    Object value = values[0];
    values[0] = null;
    if (values.length > INITIAL_VALUES) {
      values = new Object[INITIAL_VALUES];
      count = 0;
    }
    if (isAbandoned()) {
      throw budget.exhausted();
    }
    budget.spend(bytes);
    return value;
  }

  @Override
  public boolean isAbandoned() {
    return bytes > budget.memoryLimitBytes();
  }

  @Override
  public void ok() {
    add(Fields.table(Fields.OK, OK));
  }

  @Override
  public void status(String text) {
    add(Fields.table(Fields.OK, LuaString.of(text)));
  }

  @Override
  public void error(String text) {
    failed = open == null;
    add(Fields.table(Fields.ERR, LuaString.of(text)).define(Fields.COUNTED, true));
  }

  @Override
  public void integer(long number) {
    add((double) number);
  }

  @Override
  public void bulk(Bytes source, int from, int length) {
    bytes += length;
    if (!isAbandoned()) {
      byte[] copy = new byte[length];
      source.read(from, copy, 0, length);
      add(LuaString.wrap(copy));
    }
  }

  @Override
  public void nil() {
    add(isResp3() ? null : Boolean.FALSE);
  }

  @Override
  public void nilArray() {
    nil();
  }

  @Override
  public void decimal(double number) {
    add(isResp3() ? Fields.table(Fields.DOUBLE, number) : LuaString.of(Doubles.format(number)));
  }

  @Override
  public void bool(boolean truth) {
    if (isResp3()) {
      add(truth);
    } else {
      integer(truth);
    }
  }

  @Override
  public void bigNumber(String digits) {
    LuaString text = LuaString.of(digits);
    add(isResp3() ? Fields.table(Fields.BIG_NUMBER, text) : text);
  }

  @Override
  public void verbatim(String format, String text) {
    if (isResp3()) {
      LuaTable parts = Fields.table(Fields.STRING, LuaString.of(text));
      add(Fields.table(Fields.VERBATIM, parts.define(Fields.FORMAT, LuaString.of(format))));
    } else {
      bulk(text);
    }
  }

  @Override
  public void aggregate(Shape shape, long size) {
    if (size == 0) {
      add(toTable(shape, Values.NONE));
    } else if (!isAbandoned()) {
      open = new Open(shape, count, count + (shape == Shape.MAP ? 2 * size : size), open);
    }
  }

  @Override
  public long open() {
    if (!isAbandoned()) {
      open = new Open(Shape.ARRAY, count, UNKNOWN, open);
    }
    return count;
  }

  @Override
  public void close(long mark, Shape shape, long size) {
    if (!isAbandoned()) {
      complete(requireNonNull(open), shape);
    }
  }

  private void add(@Nullable Object value) {
    bytes += BYTES_PER_VALUE;
    if (isAbandoned()) {
      return;
    }
    if (count == values.length) {
      values = Arrays.copyOf(values, 2 * count);
    }
    values[count++] = value;
    if (open != null && open.end == count) {
      complete(open, open.shape);
    }
  }

  private void complete(Open aggregate, Shape shape) {
    @Nullable Object[] elements = Arrays.copyOfRange(values, aggregate.start, count);
    Arrays.fill(values, aggregate.start, count, null);
    count = aggregate.start;
    open = aggregate.outer;
    add(toTable(shape, elements));
  }

  private LuaTable toTable(Shape shape, @Nullable Object[] elements) {
    boolean isMap = shape == Shape.MAP;
    if (!isResp3() || !(isMap || shape == Shape.SET)) {
      return LuaTable.list(elements);
    }
    int step = isMap ? 2 : 1;
    LuaTable entries = new LuaTable(elements.length / step);
    for (int i = 0; i < elements.length; i += step) {
      if (elements[i] != null) {
        entries.set(elements[i], isMap ? elements[i + 1] : (Object) true);
      }
    }
    return Fields.table(isMap ? Fields.MAP : Fields.SET, entries);
  }
}
