package dev.mayfly.server.resp;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.HeapShares;
import dev.mayfly.server.text.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses one connection's requests, as arrays or inline, into slices of its buffer. Nothing is
 * allocated for a declared length. It remembers how far an unfinished request is sound, so a large
 * one costs linear time however it trickles in.
 */
public final class RequestParser {
  public static final int INCOMPLETE = -1;

  private static final int MAX_LINE_BYTES = 64 * 1024;
  private static final int MAX_UNAUTHENTICATED_WORDS = 10;
  private static final int MAX_UNAUTHENTICATED_BYTES = 16 * 1024;

  private long maxBulkBytes = Integer.MAX_VALUE;
  private boolean authenticated = true;

  /** The number on the line that {@link #readNumber} last passed. */
  private long number;

  // Of the unfinished request, counted from its start.
  private int soundBytes;
  private int wordsLeft;
  private long neededBytes;

  public void setLimits(long maxBulkBytes, boolean authenticated) {
    this.maxBulkBytes = Math.min(maxBulkBytes, Integer.MAX_VALUE);
    this.authenticated = authenticated;
  }

  /** The least length of the unfinished request. Parsing again is pointless until it is there. */
  public long neededBytes() {
    return neededBytes;
  }

  /** To be called when the next request to parse is not the one that was left unfinished. */
  public void rewind() {
    soundBytes = 0;
    wordsLeft = 0;
    neededBytes = 0;
  }

  /**
   * Parses the request at {@code start}, and returns the offset after it or {@link #INCOMPLETE}. A
   * blank line or an empty array gives no words.
   */
  public int parse(byte[] buffer, int start, int end, Args args) {
    args.clear();
    if (buffer[start] != '*') {
      return parseInline(buffer, start, end, args);
    }
    if (neededBytes != 0) {
      if (wordsLeft > 0
          && readWords(buffer, start, start + soundBytes, end, wordsLeft, null) == INCOMPLETE) {
        return INCOMPLETE;
      }
      rewind();
    }
    int at = readNumber(buffer, start, end);
    if (at == INCOMPLETE) {
      neededBytes = end - start + 1L;
      return INCOMPLETE;
    }
    if (number == Decimal.INVALID || number > Integer.MAX_VALUE) {
      throw new ProtocolException("invalid multibulk length");
    }
    if (number > (authenticated ? HeapShares.REQUEST_WORDS : MAX_UNAUTHENTICATED_WORDS)) {
      throw new ProtocolException(
          authenticated
              ? "too many arguments for the Java heap"
              : "unauthenticated multibulk length");
    }
    return readWords(buffer, start, at, end, (int) Math.max(0, number), args);
  }

  private int readWords(
      byte[] buffer, int start, int from, int end, int count, @Nullable Args args) {
    int at = from;
    for (int left = count; left > 0; left--) {
      if (at < end && buffer[at] != '$') {
        throw new ProtocolException("expected '$', got '" + (char) (buffer[at] & 0xFF) + "'");
      }
      int content = readNumber(buffer, at, end);
      if (content == INCOMPLETE) {
        return unfinished(at - start, left, end - start + 1L);
      }
      long length = number;
      if (length < 0
          || length > maxBulkBytes
          || (!authenticated && length > MAX_UNAUTHENTICATED_BYTES)) {
        throw badLength(length);
      }
      if (length + 2 > end - content) {
        return unfinished(at - start, left, content - start + length + 2);
      }
      at = passLineEnd(buffer, content + (int) length);
      if (args != null) {
        args.add(buffer, content, (int) length);
      }
    }
    return at;
  }

  private ProtocolException badLength(long length) {
    return new ProtocolException(
        (length < 0 || length > maxBulkBytes ? "invalid" : "unauthenticated") + " bulk length");
  }

  private int unfinished(int soundBytes, int wordsLeft, long neededBytes) {
    this.soundBytes = soundBytes;
    this.wordsLeft = wordsLeft;
    this.neededBytes = neededBytes;
    return INCOMPLETE;
  }

  /** Reads a line of a mark and a number, and returns the offset after it. */
  private int readNumber(byte[] buffer, int mark, int end) {
    int at = mark + 1;
    if (at + 3 < end) { // nearly every number has one to three digits
      int first = buffer[at] - '0';
      int second = buffer[at + 1] - '0';
      if (first >= 0 && first <= 9 && second == '\r' - '0') {
        number = first;
        return passLineEnd(buffer, at + 1);
      }
      if (first >= 1 && first <= 9 && second >= 0 && second <= 9) {
        int third = buffer[at + 2] - '0';
        if (third == '\r' - '0') {
          number = first * 10L + second;
          return passLineEnd(buffer, at + 2);
        }
        if (third >= 0 && third <= 9 && at + 4 < end && buffer[at + 3] == '\r') {
          number = first * 100L + second * 10L + third;
          return passLineEnd(buffer, at + 3);
        }
      }
    }
    return readAnyNumber(buffer, mark, end);
  }

  private int readAnyNumber(byte[] buffer, int mark, int end) {
    int lineEnd =
        find(
            '\r',
            buffer,
            mark,
            end,
            mark < end && buffer[mark] == '*' ? "mbulk count string" : "bulk count string");
    if (lineEnd + 1 >= end) {
      return INCOMPLETE;
    }
    number = Decimal.parse(new Slice().set(buffer, mark + 1, Math.max(0, lineEnd - mark - 1)));
    return passLineEnd(buffer, lineEnd);
  }

  private int parseInline(byte[] buffer, int start, int end, Args args) {
    int lineEnd = find('\n', buffer, start, end, "inline request");
    if (lineEnd == end) {
      return unfinished(0, 0, end - start + 1L);
    }
    rewind();
    List<byte[]> words = Words.split(buffer, start, lineEnd);
    if (words == null) {
      throw new ProtocolException("unbalanced quotes in request");
    }
    words.forEach(word -> args.add(word, 0, word.length));
    return lineEnd + 1;
  }

  /** The offset of {@code wanted}, or {@code end} if it may yet come. */
  private static int find(char wanted, byte[] buffer, int from, int end, String what) {
    int at = from;
    while (at < end && buffer[at] != wanted) {
      if (++at - from > MAX_LINE_BYTES) {
        throw new ProtocolException("too big " + what);
      }
    }
    return at;
  }

  private static int passLineEnd(byte[] buffer, int at) {
    if (buffer[at] != '\r' || buffer[at + 1] != '\n') {
      throw new ProtocolException("invalid CRLF in request");
    }
    return at + 2;
  }
}
