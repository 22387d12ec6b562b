package dev.mayfly.server.rdb;

import java.io.IOException;

/** Stored or received data that cannot be loaded, with the place and the cause. */
public final class DamagedDataException extends IOException {
  private static final long serialVersionUID = 1;

  private final long offset;

  public DamagedDataException(long offset, String cause) {
    super("at offset " + offset + ": " + cause);
    this.offset = offset;
  }

  public long offset() {
    return offset;
  }
}
