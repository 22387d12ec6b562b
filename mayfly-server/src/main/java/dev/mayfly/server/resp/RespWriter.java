package dev.mayfly.server.resp;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import java.util.Arrays;
import java.util.function.Consumer;

/** Encodes replies into an array that grows. A subclass may send the bytes on instead. */
public class RespWriter extends Reply {
  private static final int LARGE_BYTES = 8 * 1024;
  private static final int MAX_NUMBER_LINE = Decimal.MAX_LENGTH + 3;
  private static final int MANY_ELEMENTS = 1 << 20;
  private static final int LEAST_ELEMENT_BYTES = 3;

  /** The digits of each small number and the end of its line, as a little-endian word. */
  private static final long[] SHORT_LINES = new long[512];

  static {
    for (int number = 0; number < SHORT_LINES.length; number++) {
      SHORT_LINES[number] = Slice.of(Integer.toString(number).concat("\r\n")).firstWord();
    }
  }

  private final byte[] decimalDigits = new byte[Doubles.MAX_LENGTH];
  private final Slice decimalText = new Slice();

  protected byte[] buffer;
  protected int length;

  /** Bytes that were written before those in the buffer. */
  protected long passedOn;

  public RespWriter(int capacity) {
    buffer = new byte[Math.max(capacity, 2 * MAX_NUMBER_LINE)];
  }

  /** The bytes of one reply or push, for a session on another thread. */
  public static byte[] encode(boolean resp3, Consumer<Reply> content) {
    RespWriter writer = new RespWriter(128);
    writer.setResp3(resp3);
    content.accept(writer);
    return writer.take();
  }

  /** Returns what has been written, and starts again. */
  public final byte[] take() {
    byte[] written = Arrays.copyOf(buffer, length);
    length = 0;
    return written;
  }

  /** How many bytes have been written. */
  public final long position() {
    return passedOn + length;
  }

  /** Adds bytes that are already encoded. */
  public final void raw(byte[] encoded) {
    copy(Slice.of(encoded), 0, encoded.length);
  }

  @Override
  public final void ok() {
    require(5);
    byte[] bytes = buffer;
    int at = length;
    bytes[at] = '+';
    bytes[at + 1] = 'O';
    bytes[at + 2] = 'K';
    endLine(at + 3);
  }

  @Override
  public final void status(String text) {
    line('+', text);
  }

  @Override
  public final void error(String text) {
    line('-', text);
  }

  @Override
  public final void integer(long number) {
    line(':', number);
  }

  @Override
  public final void bulk(Bytes bytes, int from, int count) {
    byte[] target = buffer;
    if (count < SHORT_LINES.length && count + MAX_NUMBER_LINE <= target.length - length) {
      int start = shortLine('$', count, target, length);
      bytes.read(from, target, start, count);
      endLine(start + count);
    } else {
      line('$', count);
      content(bytes, from, count);
    }
  }

  @Override
  public final void nil() {
    nil('$');
  }

  @Override
  public final void nilArray() {
    nil('*');
  }

  @Override
  public final void decimal(double number) {
    decimal(decimalText.set(decimalDigits, 0, Doubles.write(number, decimalDigits)));
  }

  @Override
  public final void decimal(Slice text) {
    if (isResp3()) {
      require(1);
      buffer[length++] = ',';
      content(text, 0, text.length());
    } else {
      bulk(text);
    }
  }

  @Override
  public final void bool(boolean truth) {
    if (isResp3()) {
      line('#', truth ? "t" : "f");
    } else {
      integer(truth);
    }
  }

  @Override
  public final void bigNumber(String digits) {
    if (isResp3()) {
      line('(', digits);
    } else {
      bulk(digits);
    }
  }

  @Override
  public final void verbatim(String format, String text) {
    Slice content = Slice.of(isResp3() ? format + ":" + text : text);
    line(isResp3() ? '=' : '$', content.length());
    content(content, 0, content.length());
  }

  @Override
  public final void aggregate(Shape shape, long count) {
    if (count > MANY_ELEMENTS) {
      expect(Math.min(count, Long.MAX_VALUE / 8) * LEAST_ELEMENT_BYTES);
    }
    header(shape, count);
  }

  private void header(Shape shape, long count) {
    if (isResp3()) {
      line(
          shape == Shape.ARRAY ? '*' : shape == Shape.MAP ? '%' : shape == Shape.SET ? '~' : '>',
          count);
    } else {
      line('*', shape == Shape.MAP ? 2 * count : count);
    }
  }

  @Override
  public final long open() {
    return position();
  }

  @Override
  public final void close(long mark, Shape shape, long count) {
    require(2 * MAX_NUMBER_LINE);
    int end = length;
    header(shape, count);
    int headerBytes = length - end;
    if (mark < passedOn) {
      length = end;
      insertPassedOn(mark, Arrays.copyOfRange(buffer, end, end + headerBytes));
    } else {
      int start = (int) (mark - passedOn);
      System.arraycopy(buffer, start, buffer, start + headerBytes, length - start);
      System.arraycopy(buffer, length, buffer, start, headerBytes);
    }
  }

  /** Makes room for some more bytes: for {@code wanted}, or at the least for a few lines. */
  protected void makeRoom(int wanted) {
    buffer =
        Arrays.copyOf(
            buffer,
            (int)
                Math.min(
                    Math.max(2L * buffer.length, length + 64L + wanted), Integer.MAX_VALUE - 8));
  }

  /** Hears that at least so many more bytes will be written, if that is very many. */
  protected void expect(long bytes) {}

  /** Inserts a header among the bytes that {@link #makeRoom} has passed on. */
  protected void insertPassedOn(long position, byte[] header) {
    throw new IllegalStateException("Nothing has been passed on");
  }

  /** Adds many bytes, or some that do not fit in the buffer as it is. */
  protected void copyLarge(Bytes bytes, int from, int count) {
    for (int done = 0; done < count; ) {
      require(count - done);
      int piece = Math.min(count - done, buffer.length - length);
      bytes.read(from + done, buffer, length, piece);
      length += piece;
      done += piece;
    }
  }

  private void content(Bytes bytes, int from, int count) {
    copy(bytes, from, count);
    require(2);
    endLine(length);
  }

  private void copy(Bytes bytes, int from, int count) {
    if (count < LARGE_BYTES && count <= buffer.length - length) {
      bytes.read(from, buffer, length, count);
      length += count;
    } else {
      copyLarge(bytes, from, count);
    }
  }

  private void nil(char resp2Mark) {
    if (isResp3()) {
      line('_', "");
    } else {
      line(resp2Mark, -1);
    }
  }

  private void line(char mark, long number) {
    require(MAX_NUMBER_LINE);
    if (number >= 0 && number < SHORT_LINES.length) {
      length = shortLine(mark, (int) number, buffer, length);
    } else {
      buffer[length] = (byte) mark;
      endLine(Decimal.write(number, buffer, length + 1));
    }
  }

  /** Writes a line in one store of eight bytes, and returns where it ends. */
  private static int shortLine(char mark, int number, byte[] target, int at) {
    long line = SHORT_LINES[number];
    Slice.LONGS.set(target, at, line << Byte.SIZE | mark);
    return at + 1 + Long.BYTES - Long.numberOfLeadingZeros(line) / Byte.SIZE;
  }

  /** A line break in the text, which may be a user's, would be read as another reply. */
  private void line(char mark, String text) {
    require(1);
    buffer[length++] = (byte) mark;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      require(1);
      buffer[length++] = (byte) (next == '\r' || next == '\n' ? ' ' : next > 0xFF ? '?' : next);
    }
    require(2);
    endLine(length);
  }

  private void endLine(int at) {
    byte[] target = buffer;
    target[at + 1] = '\n';
    target[at] = '\r';
    length = at + 2;
  }

  private void require(int bytes) {
    if (bytes > buffer.length - length) {
      makeRoom(bytes);
    }
  }
}
