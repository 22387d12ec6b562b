package dev.mayfly.server.rdb;

import java.io.IOException;

/** Receives the records of a snapshot. None may be trusted before the whole has been read. */
public interface RdbVisitor {
  void property(String name, String value);

  void function(byte[] librarySource) throws IOException;

  /** The following keys are in this database. */
  void database(long index) throws IOException;

  /** The current database claims to have so many keys. It may say so more than once. */
  void databaseSize(long keys);

  /** Announces a key, whose value goes to the result. {@code key} is valid until its end. */
  ValueVisitor beginKey(Bytes key, long deadlineMillis) throws IOException;

  void endKey() throws IOException;
}
