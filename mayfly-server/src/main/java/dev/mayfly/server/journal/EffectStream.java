package dev.mayfly.server.journal;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.resp.RespWriter;

/**
 * Effects as one sequence of requests: with SELECT where the database changes, and with MULTI and
 * EXEC around those that came together. Its monitor keeps each such group in one piece.
 */
public abstract class EffectStream {
  private static final int NO_DATABASE = -1;
  private static final byte[] MULTI = request("MULTI");
  private static final byte[] EXEC = request("EXEC");

  private final byte[] header = new byte[Decimal.MAX_LENGTH + 3];
  private int selected = NO_DATABASE;

  public static byte[] request(Object... words) {
    return RespWriter.encode(
        false,
        writer -> {
          writer.array(words.length);
          for (Object word : words) {
            writer.bulk(word.toString());
          }
        });
  }

  public synchronized void append(Effects effects) {
    boolean several = effects.count() > 1;
    if (several) {
      write(MULTI, 0, MULTI.length);
    }
    for (int i = 0; i < effects.count(); i++) {
      if (effects.database(i) != selected) {
        selected = effects.database(i);
        byte[] select = request("SELECT", selected);
        write(select, 0, select.length);
      }
      header[0] = '*';
      int end = Decimal.write(effects.wordCount(i), header, 1);
      header[end] = '\r';
      header[end + 1] = '\n';
      write(header, 0, end + 2);
      Slice words = effects.encodedWords(i);
      write(words.array(), words.offset(), words.length());
    }
    if (several) {
      write(EXEC, 0, EXEC.length);
    }
  }

  /** Makes the next effect name its database, for a reader who starts here. */
  public final synchronized void forgetDatabase() {
    selected = NO_DATABASE;
  }

  /** Called under the monitor. */
  protected abstract void write(byte[] array, int offset, int length);
}
