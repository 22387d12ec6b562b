package dev.mayfly.server.rdb;

import java.util.Arrays;

/** Writes {@link Payload}s, one after another. For one thread at a time. */
public final class PayloadWriter {
  private static final int BUFFER_BYTES = 4096;

  /** Setting up a compressor for one payload costs more than sending this much. */
  private static final int SHORTEST_COMPRESSED = 512;

  private static final byte[] NOTHING = {};
  private static final byte[] BLANK_TRAILER = new byte[Payload.TRAILER_BYTES];

  private final RdbOutput out = new RdbOutput(this::append, BUFFER_BYTES);
  private final RecordWriter records = new RecordWriter(out);
  private byte[] written = NOTHING;
  private int length;

  /** Takes the records of each payload, between {@link #begin} and {@link #finish}. */
  public RecordWriter records() {
    return records;
  }

  public void begin(boolean compressing) {
    records.restart();
    // A new compressor has no memories, so equal values give equal payloads.
    out.compressWith(compressing ? new Compressor(SHORTEST_COMPRESSED) : null);
    written = NOTHING;
    length = 0;
  }

  public byte[] finish() {
    out.writeRaw(BLANK_TRAILER);
    out.flush();
    out.compressWith(null);
    byte[] payload = length == written.length ? written : Arrays.copyOf(written, length);
    written = NOTHING;
    Payload.seal(payload, records.version());
    return payload;
  }

  private void append(byte[] array, int offset, int count) {
    if (count > written.length - length) {
      written = Arrays.copyOf(written, Math.max(Math.addExact(length, count), length + length / 2));
    }
    System.arraycopy(array, offset, written, length, count);
    length += count;
  }
}
