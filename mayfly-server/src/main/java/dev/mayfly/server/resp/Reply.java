package dev.mayfly.server.resp;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;

/**
 * Where a handler puts its answer: a socket's buffer, or a script's values. Handlers speak RESP3's
 * types, and the implementation lowers them for RESP2. A string stands for bytes, one for each
 * char, as {@link Slice#toString} gives them.
 */
public abstract class Reply {
  public enum Shape {
    ARRAY,
    SET,
    /** Its count is of pairs. */
    MAP,
    PUSH
  }

  private final Slice digits = new Slice();
  private boolean resp3;

  public final boolean isResp3() {
    return resp3;
  }

  public final void setResp3(boolean resp3) {
    this.resp3 = resp3;
  }

  /** Whether nobody will read this reply. A loop that the request alone bounds should check it. */
  public boolean isAbandoned() {
    return false;
  }

  public abstract void status(String text);

  /** The text begins with its code, such as {@code ERR}. */
  public abstract void error(String text);

  public abstract void integer(long number);

  public abstract void bulk(Bytes bytes, int from, int count);

  public abstract void nil();

  public abstract void nilArray();

  public abstract void decimal(double number);

  public abstract void bool(boolean truth);

  public abstract void bigNumber(String digits);

  /** Text in a format of three letters, such as {@code txt}. */
  public abstract void verbatim(String format, String text);

  /** The next {@code count} elements belong to this aggregate. */
  public abstract void aggregate(Shape shape, long count);

  /** Starts an aggregate whose size is not known yet, and returns the mark for {@link #close}. */
  public abstract long open();

  public abstract void close(long mark, Shape shape, long count);

  public void ok() {
    status("OK");
  }

  /** A double whose digits are already chosen. */
  public void decimal(Slice text) {
    if (resp3) {
      decimal(Doubles.parse(text));
    } else {
      bulk(text);
    }
  }

  public final void integer(boolean truth) {
    integer(truth ? 1 : 0);
  }

  public final void bulk(Bytes bytes) {
    bulk(bytes, 0, bytes.length());
  }

  public final void bulk(byte[] bytes) {
    bulk(Slice.of(bytes));
  }

  public final void bulk(String text) {
    bulk(Slice.of(text));
  }

  public final void bulk(long number) {
    bulk(digits.load(number));
  }

  public final void array(long count) {
    aggregate(Shape.ARRAY, count);
  }

  public final void set(long count) {
    aggregate(Shape.SET, count);
  }

  public final void map(long pairs) {
    aggregate(Shape.MAP, pairs);
  }

  public final void push(long count) {
    aggregate(Shape.PUSH, count);
  }
}
