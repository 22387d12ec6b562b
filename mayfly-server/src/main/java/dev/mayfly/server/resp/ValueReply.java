package dev.mayfly.server.resp;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes a reply as objects, which a subclass makes. This gathers them, and lowers them for RESP2.
 */
public abstract class ValueReply extends Reply {
  private static final long UNKNOWN = -1;
  private static final int FIRST_GUESS = 16;

  /** A size is only announced, so it is trusted up to here. */
  private static final int MOST_PREALLOCATED = 1024;

  /** An aggregate that is still getting its elements. */
  private static final class Open {
    final Shape shape;
    final long size;
    final @Nullable Open outer;
    @Nullable Object[] elements;
    int count;

    Open(Shape shape, long size, @Nullable Open outer) {
      this.shape = shape;
      this.size = size;
      this.outer = outer;
      elements =
          new Object[size == UNKNOWN ? FIRST_GUESS : (int) Math.min(size, MOST_PREALLOCATED)];
    }
  }

  private @Nullable Open open;
  private @Nullable Object whole;

  /** The object for an aggregate, which may keep the array. A map's keys and values alternate. */
  protected abstract Object assemble(Shape shape, @Nullable Object[] elements);

  protected abstract Object ofDouble(double number);

  protected abstract Object ofBigNumber(String digits);

  protected abstract Object ofVerbatim(String format, String text);

  /** Returns the reply, if it is complete, and forgets all. */
  public @Nullable Object take() {
    Object value = whole;
    whole = null;
    open = null;
    return value;
  }

  @Override
  public final void nilArray() {
    nil();
  }

  @Override
  public final void decimal(double number) {
    if (isResp3()) {
      add(ofDouble(number));
    } else {
      bulk(Doubles.format(number));
    }
  }

  @Override
  public final void bool(boolean truth) {
    if (isResp3()) {
      add(truth);
    } else {
      integer(truth);
    }
  }

  @Override
  public final void bigNumber(String digits) {
    if (isResp3()) {
      add(ofBigNumber(digits));
    } else {
      bulk(digits);
    }
  }

  @Override
  public final void verbatim(String format, String text) {
    if (isResp3()) {
      add(ofVerbatim(format, text));
    } else {
      bulk(text);
    }
  }

  @Override
  public final void aggregate(Shape shape, long count) {
    if (!isAbandoned()) {
      open = new Open(shape, shape == Shape.MAP ? 2 * count : count, open);
      if (count == 0) {
        complete(shape);
      }
    }
  }

  @Override
  public final long open() {
    if (!isAbandoned()) {
      open = new Open(Shape.ARRAY, UNKNOWN, open);
    }
    return 0;
  }

  @Override
  public final void close(long mark, Shape shape, long count) {
    if (!isAbandoned()) {
      complete(shape);
    }
  }

  /** Whether the next value is an element, and not the whole reply. */
  protected final boolean isInAggregate() {
    return open != null;
  }

  protected void add(@Nullable Object value) {
    Open into = open;
    if (into == null) {
      whole = value;
      return;
    }
    if (into.count == into.elements.length) {
      into.elements = Arrays.copyOf(into.elements, 2 * into.count);
    }
    into.elements[into.count++] = value;
    if (into.count == into.size) {
      complete(into.shape);
    }
  }

  private void complete(Shape shape) {
    Open done = requireNonNull(open);
    open = done.outer;
    boolean full = done.count == done.elements.length;
    @Nullable Object[] elements = full ? done.elements : Arrays.copyOf(done.elements, done.count);
    add(assemble(isResp3() ? shape : Shape.ARRAY, elements));
  }
}
