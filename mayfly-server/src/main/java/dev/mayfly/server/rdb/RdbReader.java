package dev.mayfly.server.rdb;

import java.io.IOException;

/** Reads a snapshot: {@code header | record... | 0xFF | CRC-64}. */
public final class RdbReader {
  private final RdbInput in;
  private final RdbVisitor visitor;
  private final ValueReader values;
  private final Bytes text = new Bytes();
  private long deadlineMillis = Rdb.NONE;

  private RdbReader(RdbInput in, int version, RdbVisitor visitor) {
    this.in = in;
    this.visitor = visitor;
    this.values = new ValueReader(in, version);
  }

  /** Reads up to the end of the snapshot, which need not be the end of the input. */
  public static void read(RdbInput in, RdbVisitor visitor) throws IOException {
    int version = readVersion(in);
    RdbReader reader = new RdbReader(in, version, visitor);
    for (int kind = in.readByte(); kind != Rdb.END; kind = in.readByte()) {
      reader.readRecord(kind);
    }
    if (version < Rdb.FIRST_CHECKSUM_VERSION) {
      in.requireEnd();
      return;
    }
    long computed = in.checksum();
    long stored = in.readLong();
    // A server with "rdbchecksum no" stores zero.
    if (stored != 0 && stored != computed) {
      throw in.damage("the checksum does not match the content");
    }
  }

  private static int readVersion(RdbInput in) throws IOException {
    Bytes bytes = new Bytes();
    in.viewRaw(bytes, Rdb.HEADER_BYTES);
    String header = bytes.toString();
    if (!header.matches("(REDIS\\d|VALKEY)\\d{3}")) {
      throw new DamagedDataException(0, "this is not an RDB file");
    }
    int version = Integer.parseInt(header.replaceAll("\\D", ""));
    if (!Rdb.isKnown(version)) {
      throw new DamagedDataException(0, "RDB version " + version + " is unknown to Mayfly");
    }
    return version;
  }

  private void readRecord(int kind) throws IOException {
    if (kind < Rdb.SLOT_SIZES) {
      readKey(kind);
    } else if (kind == Rdb.DEADLINE_MILLIS) {
      deadlineMillis = Math.max(0, in.readLong());
    } else {
      readRareRecord(kind);
    }
  }

  private void readKey(int type) throws IOException {
    values.requireKnown(type);
    in.readString(text);
    values.read(type, visitor.beginKey(text, deadlineMillis));
    visitor.endKey();
    deadlineMillis = Rdb.NONE;
  }

  private void readRareRecord(int kind) throws IOException {
    switch (kind) {
      case Rdb.DEADLINE_SECONDS -> deadlineMillis = Math.max(0, in.readSigned(4) * 1000);
      case Rdb.IDLE -> skipNumbers(1);
      case Rdb.FREQUENCY -> in.readByte();
      case Rdb.DATABASE -> visitor.database(in.readCount());
      case Rdb.DATABASE_SIZES -> {
        visitor.databaseSize(in.readCount());
        skipNumbers(1);
      }
      case Rdb.SLOT_SIZES -> skipNumbers(3);
      case Rdb.PROPERTY -> visitor.property(readText().toString(), readText().toString());
      case Rdb.FUNCTION -> visitor.function(readText().copy());
      case Rdb.MODULE_STATE -> throw values.unknownModule();
      default -> throw in.damage("record " + kind + " is unknown to Mayfly");
    }
  }

  private Bytes readText() throws IOException {
    in.viewString(text);
    return text;
  }

  private void skipNumbers(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      in.readNumber();
    }
  }
}
