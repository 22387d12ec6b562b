package dev.mayfly.server.rdb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * Frames records as a snapshot file. The header is written last, when it is known which version the
 * records need, so that a server as old as possible can open the file.
 */
public final class RdbFileWriter {
  private final FileChannel file;
  private long recordBytes;
  private long checksum;

  public RdbFileWriter(FileChannel file) {
    this.file = file;
  }

  public void append(byte[] array, int offset, int length) throws IOException {
    write(ByteBuffer.wrap(array, offset, length), Rdb.HEADER_BYTES + recordBytes);
    checksum = Crc64.update(checksum, array, offset, length);
    recordBytes += length;
  }

  /** {@code version} is the highest {@link RecordWriter#version} of the records. */
  public void finish(int version) throws IOException {
    append(new byte[] {(byte) Rdb.END}, 0, 1);
    String text =
        String.format(
            Locale.ROOT, version == Rdb.VALKEY_VERSION ? "VALKEY%03d" : "REDIS%04d", version);
    byte[] header = text.getBytes(StandardCharsets.US_ASCII);
    write(ByteBuffer.wrap(header), 0);
    long ofHeader = Crc64.update(0, header, 0, header.length);
    byte[] trailer = new byte[Long.BYTES];
    LittleEndian.putLong(trailer, 0, Crc64.concatenate(ofHeader, checksum, recordBytes));
    write(ByteBuffer.wrap(trailer), Rdb.HEADER_BYTES + recordBytes);
  }

  private void write(ByteBuffer bytes, long offset) throws IOException {
    for (long at = offset; bytes.hasRemaining(); ) {
      at += file.write(bytes, at);
    }
  }
}
