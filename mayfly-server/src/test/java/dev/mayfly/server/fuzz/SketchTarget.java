package dev.mayfly.server.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Any string as a HyperLogLog, which SET lets a client make. */
final class SketchTarget implements Target {
  private static final String DENSE_MARK = "HYLL\0";
  private static final int DENSE_BYTES = 12_304;

  private final SealedServer server;

  SketchTarget(Path folder) throws IOException {
    server = new SealedServer(folder, "--hll-sparse-max-bytes", "200");
  }

  @Override
  public List<String> seeds() {
    server.run("PFADD empty");
    server.run("PFADD some a b c d e f g h i j k l");
    return List.of(
        server.text("GET", "empty"),
        server.text("GET", "some"),
        DENSE_MARK + "\0".repeat(10) + "\200\1\2\377\377");
  }

  @Override
  public boolean run(String input) {
    // A dense sketch has one length, which mutation would seldom hit.
    String sketch =
        input.startsWith(DENSE_MARK) && input.length() % 8 != 0
            ? input.repeat(DENSE_BYTES / input.length() + 1).substring(0, DENSE_BYTES)
            : input;
    server.call("MSET", "k", sketch, "added", sketch, "merged", sketch);
    server.run("PFCOUNT k");
    server.run("PFDEBUG DECODE k");
    server.call("PFADD", "added", "a", "b", input);
    server.run("PFCOUNT added");
    server.run("PFCOUNT k added");
    boolean accepted = server.run("PFMERGE merged k").startsWith("+OK");
    server.run("PFDEBUG TODENSE k");
    server.auditAndEmpty();
    return accepted;
  }

  @Override
  public void close() {
    server.close();
  }
}
