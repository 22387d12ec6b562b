package dev.mayfly.server.journal;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.server.resp.Reply;
import org.jspecify.annotations.Nullable;

/** Replies that nobody reads, but for their errors. */
final class Errors extends Reply {
  private @Nullable String first;

  @Nullable String takeFirst() {
    String error = first;
    first = null;
    return error;
  }

  @Override
  public void error(String text) {
    first = first == null ? text : first;
  }

  @Override
  public void status(String text) {}

  @Override
  public void integer(long number) {}

  @Override
  public void bulk(Bytes bytes, int from, int count) {}

  @Override
  public void nil() {}

  @Override
  public void nilArray() {}

  @Override
  public void decimal(double number) {}

  @Override
  public void bool(boolean truth) {}

  @Override
  public void bigNumber(String digits) {}

  @Override
  public void verbatim(String format, String text) {}

  @Override
  public void aggregate(Shape shape, long count) {}

  @Override
  public long open() {
    return 0;
  }

  @Override
  public void close(long mark, Shape shape, long count) {}
}
