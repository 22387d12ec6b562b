package dev.mayfly.server.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.fuzz.SealedServer;
import dev.mayfly.server.fuzz.Target;
import dev.mayfly.server.snapshot.SnapshotLoader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An RDB file. The seeds end in a checksum of zero, which stands for any content. */
public final class SnapshotTarget implements Target {
  private static final String END = "\377" + "\0".repeat(Long.BYTES);

  private final SealedServer server;

  public SnapshotTarget(Path folder) throws IOException {
    server = new SealedServer(folder);
  }

  @Override
  public List<String> seeds() {
    List<String> seeds = new ArrayList<>();
    for (Encodings.Value value : Encodings.all(server)) {
      String header = value.version() == Rdb.VALKEY_VERSION ? "VALKEY%03d" : "REDIS%04d";
      String record = new StringBuilder(value.typeAndContent()).insert(1, "\1k").toString();
      seeds.add(header.formatted(value.version()) + record + END);
    }
    String library =
        (char) Rdb.FUNCTION + "\100" + (char) Dataset.LIBRARY.length() + Dataset.LIBRARY;
    seeds.add("REDIS0011\372\7repl-id\300\7" + library + "\376\0\373\1\1\364\1\1\1" + END);
    seeds.add(
        "REDIS0011\374\0\0\0\0\0\2\0\0\370\5\371\5\0\1k\1v\376\3\375\1\1\1\177\2\1s\1\1m" + END);
    seeds.add("REDIS0004\0\1k\1v\377");
    return seeds;
  }

  @Override
  public boolean run(String input) throws IOException {
    try {
      new SnapshotLoader(server.core(), input.length() % 2 == 0)
          .load(new RdbInput(new ByteArrayInputStream(input.getBytes(ISO_8859_1)), input.length()));
      server.useValue();
      return true;
    } catch (DamagedDataException refusal) {
      return false;
    } finally {
      server.run("FUNCTION FLUSH");
      server.auditAndEmpty();
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
