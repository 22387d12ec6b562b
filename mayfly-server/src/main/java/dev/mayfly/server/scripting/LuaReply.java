package dev.mayfly.server.scripting;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.server.resp.ValueReply;
import org.jspecify.annotations.Nullable;

/**
 * Takes a command's reply as Lua values. It never throws, since a handler may be half way through a
 * change: a reply that is too large is dropped, and reported when it is taken.
 */
final class LuaReply extends ValueReply {
  private static final LuaString OK = LuaString.of("OK");
  private static final int BYTES_PER_VALUE = 48;

  private final Budget budget;
  private long bytes;
  private boolean failed;

  LuaReply(Budget budget) {
    this.budget = budget;
  }

  void begin() {
    super.take();
    bytes = 0;
    failed = false;
  }

  /** Whether the whole reply is an error. */
  boolean failed() {
    return failed;
  }

  /** The reply, whose size now counts against the script. */
  @Override
  public @Nullable Object take() {
    Object value = super.take();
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
    failed = !isInAggregate();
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
  protected void add(@Nullable Object value) {
    bytes += BYTES_PER_VALUE;
    if (!isAbandoned()) {
      super.add(value);
    }
  }

  @Override
  protected Object ofDouble(double number) {
    return Fields.table(Fields.DOUBLE, number);
  }

  @Override
  protected Object ofBigNumber(String digits) {
    return Fields.table(Fields.BIG_NUMBER, LuaString.of(digits));
  }

  @Override
  protected Object ofVerbatim(String format, String text) {
    LuaTable parts = Fields.table(Fields.STRING, LuaString.of(text));
    return Fields.table(Fields.VERBATIM, parts.define(Fields.FORMAT, LuaString.of(format)));
  }

  @Override
  protected Object assemble(Shape shape, @Nullable Object[] elements) {
    boolean isMap = shape == Shape.MAP;
    if (!isMap && shape != Shape.SET) {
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
