package dev.mayfly.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.fuzz.Target;
import dev.mayfly.server.rdb.DamagedDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The list of a log's files. Each must lie in the log's folder; none is opened. */
public final class ManifestTarget implements Target {
  private final Path file;

  public ManifestTarget(Path folder) {
    file = folder.resolve("manifest");
  }

  @Override
  public List<String> seeds() {
    return List.of(
        "file a.1.base.rdb seq 1 type b\nfile a.1.incr.aof seq 1 type i\n",
        "# note\r\nfile \"a b\" seq 7 type i startoffset 0\r\n\r\nseq 2 type h file old");
  }

  @Override
  public boolean run(String input) throws IOException {
    Files.writeString(file, input, ISO_8859_1);
    try {
      for (Manifest.Part part : Manifest.read(file).parts()) {
        assertThat(part.name()).doesNotContain("/", "\\", "\0").isNotEmpty();
      }
      return true;
    } catch (DamagedDataException refusal) {
      return false;
    }
  }
}
