package dev.mayfly.server.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.fuzz.SealedServer;
import dev.mayfly.server.fuzz.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A value and the byte of its version. It gets the right checksum, so that RESTORE decodes it. */
public final class PayloadTarget implements Target {
  private final SealedServer server;

  public PayloadTarget(Path folder) throws IOException {
    server = new SealedServer(folder);
  }

  @Override
  public List<String> seeds() {
    return Encodings.all(server).stream()
        .map(value -> value.typeAndContent() + (char) value.version())
        .toList();
  }

  @Override
  public boolean run(String input) {
    byte[] payload = (input + "\0".repeat(1 + Long.BYTES)).getBytes(ISO_8859_1);
    int checked = payload.length - Long.BYTES;
    LittleEndian.putLong(payload, checked, Crc64.update(0, payload, 0, checked));
    server.run("SET k before");
    boolean accepted = server.call("RESTORE", "k", 0, payload, "REPLACE").startsWith("+OK");
    if (accepted) {
      server.useValue();
    } else {
      assertThat(server.text("GET", "k")).isEqualTo("before");
    }
    server.auditAndEmpty();
    return accepted;
  }

  @Override
  public void close() {
    server.close();
  }
}
