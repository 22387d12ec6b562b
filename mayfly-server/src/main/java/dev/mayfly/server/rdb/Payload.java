package dev.mayfly.server.rdb;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What DUMP and FUNCTION DUMP return: {@code records | version (2) | CRC-64 (8)}. */
public final class Payload {
  private static final int VERSION_BYTES = 2;
  static final int TRAILER_BYTES = VERSION_BYTES + Long.BYTES;

  private Payload() {}

  /** The payload of the one value that {@code value} writes. */
  public static byte[] of(boolean compressing, Consumer<RecordWriter> value) {
    PayloadWriter writer = new PayloadWriter();
    writer.begin(compressing);
    value.accept(writer.records());
    return writer.finish();
  }

  /** Fills in the trailer. */
  static void seal(byte[] payload, int version) {
    int checked = payload.length - Long.BYTES;
    LittleEndian.put(payload, checked - VERSION_BYTES, VERSION_BYTES, version);
    LittleEndian.putLong(payload, checked, Crc64.update(0, payload, 0, checked));
  }

  public static byte[] ofFunctions(List<byte[]> librarySources) {
    return of(true, writer -> librarySources.forEach(writer::function));
  }

  /** Whether the version is known and the checksum right. */
  public static boolean isIntact(byte[] payload) {
    int checked = payload.length - Long.BYTES;
    return payload.length >= TRAILER_BYTES
        && Rdb.isKnown(version(payload))
        && Crc64.update(0, payload, 0, checked) == LittleEndian.getLong(payload, checked);
  }

  /** Decodes the value in a payload that {@link #isIntact}. */
  public static void readValue(byte[] payload, ValueVisitor visitor) throws IOException {
    RdbInput in = records(payload);
    ValueReader reader = new ValueReader(in, version(payload));
    int type = in.readByte();
    reader.requireKnown(type);
    reader.read(type, visitor);
    in.requireEnd();
  }

  /** The source of each library in a payload that {@link #isIntact}. */
  public static List<byte[]> readFunctions(byte[] payload) throws IOException {
    RdbInput in = records(payload);
    List<byte[]> sources = new ArrayList<>();
    Bytes source = new Bytes();
    while (!in.atEnd()) {
      if (in.readByte() != Rdb.FUNCTION) {
        throw in.damage("given type is not a function");
      }
      in.viewString(source);
      sources.add(source.copy());
    }
    return sources;
  }

  private static RdbInput records(byte[] payload) {
    return new RdbInput(payload, payload.length - TRAILER_BYTES);
  }

  private static int version(byte[] payload) {
    return (int) LittleEndian.getSigned(payload, payload.length - TRAILER_BYTES, VERSION_BYTES);
  }
}
