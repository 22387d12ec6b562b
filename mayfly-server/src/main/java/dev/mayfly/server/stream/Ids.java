package dev.mayfly.server.stream;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;

/** Stream IDs as text. An instance has the buffer for writing them. */
final class Ids {
  private static final int MAX_TEXT_BYTES = 127;
  private static final long TENTH_OF_MAX = Long.divideUnsigned(-1, 10);

  private final byte[] buffer = new byte[2 * Decimal.MAX_LENGTH + 1];
  private final Slice text = new Slice();

  /** The text of an ID, in a slice that the next call reuses. */
  Slice text(StreamId id) {
    if ((id.millis() | id.sequence()) < 0) {
      return Slice.of(id.toString());
    }
    int dash = Decimal.write(id.millis(), buffer, 0);
    buffer[dash] = '-';
    return text.set(buffer, 0, Decimal.write(id.sequence(), buffer, dash + 1));
  }

  /** Reads {@code millis[-sequence]}; the sequence is 0 if it is left out. */
  static StreamId exact(Slice word, StreamId into) {
    return require(parse(word, word.length(), 0, into), into);
  }

  /** Throws unless all arguments from an index on are exact IDs. */
  static void checkExact(Call call, int first, StreamId scratch) {
    for (int at = first; at < call.argc(); at++) {
      exact(call.arg(at), scratch);
    }
  }

  static boolean isExact(Slice word, StreamId into) {
    return parse(word, word.length(), 0, into);
  }

  /** Reads {@code millis-*}, and says whether the word has that form. */
  static boolean isMillisOnly(Slice word, StreamId into) {
    int dash = word.length() - 2;
    return dash > 0
        && word.byteAt(dash + 1) == '*'
        && dashAt(word) == dash
        && parse(word, dash, 0, into);
  }

  /** Reads an exact ID, or {@code -} for the least or {@code +} for the greatest. */
  static StreamId bound(Slice word, long missingSequence, StreamId into) {
    if (word.is("-")) {
      return into.setLeast();
    }
    return word.is("+")
        ? into.setGreatest()
        : require(parse(word, word.length(), missingSequence, into), into);
  }

  /** Reads the first ID of a range, which a leading parenthesis excludes. */
  static StreamId start(Slice word, StreamId into) {
    if (!isExclusive(word)) {
      return bound(word, 0, into);
    }
    if (!exclusive(word, 0, into).increment()) {
      throw CommandError.of("invalid start ID for the interval");
    }
    return into;
  }

  /** Reads the last ID of a range, which a leading parenthesis excludes. */
  static StreamId end(Slice word, StreamId into) {
    if (!isExclusive(word)) {
      return bound(word, -1, into);
    }
    if (!exclusive(word, -1, into).decrement()) {
      throw CommandError.of("invalid end ID for the interval");
    }
    return into;
  }

  private static boolean isExclusive(Slice word) {
    return word.length() > 1 && word.byteAt(0) == '(';
  }

  private static StreamId exclusive(Slice word, long missingSequence, StreamId into) {
    Slice id = new Slice().set(word.array(), word.offset() + 1, word.length() - 1);
    return require(parse(id, id.length(), missingSequence, into), into);
  }

  private static StreamId require(boolean valid, StreamId id) {
    if (!valid) {
      throw CommandError.of("Invalid stream ID specified as stream command argument");
    }
    return id;
  }

  private static boolean parse(Slice word, int end, long missingSequence, StreamId into) {
    int dash = Math.min(end, dashAt(word));
    if (end > MAX_TEXT_BYTES || !readHalf(word, 0, dash, into)) {
      return false;
    }
    long millis = into.sequence();
    if (dash < end && !readHalf(word, dash + 1, end, into)) {
      return false;
    }
    into.set(millis, dash < end ? into.sequence() : missingSequence);
    return true;
  }

  /** Reads an unsigned number into the sequence of {@code into}. */
  private static boolean readHalf(Slice word, int from, int to, StreamId into) {
    int start = from < to && word.byteAt(from) == '+' ? from + 1 : from;
    long number = 0;
    for (int at = start; at < to; at++) {
      int digit = word.byteAt(at) - '0';
      int room = Long.compareUnsigned(TENTH_OF_MAX, number);
      if (digit < 0 || digit > 9 || room < 0 || (room == 0 && digit > 5)) {
        return false;
      }
      number = number * 10 + digit;
    }
    into.set(0, number);
    return start < to;
  }

  private static int dashAt(Slice word) {
    int at = 0;
    while (at < word.length() && word.byteAt(at) != '-') {
      at++;
    }
    return at;
  }
}
