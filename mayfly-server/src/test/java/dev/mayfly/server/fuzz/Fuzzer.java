package dev.mayfly.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The methods that Jazzer calls in a run of {@code scripts/fuzz}. */
public final class Fuzzer {
  private static Target target;

  private Fuzzer() {}

  /** Lists the targets. */
  public static void main(String[] none) {
    Arrays.stream(Targets.values())
        .forEach(each -> IO.println(each.name().toLowerCase(Locale.ROOT)));
  }

  /** Opens the named target in the working directory, and adds its seeds to the corpus there. */
  public static void fuzzerInitialize(String[] name) throws IOException {
    Path folder = Files.createDirectories(Path.of("files").toAbsolutePath());
    target = Targets.valueOf(name[0].toUpperCase(Locale.ROOT)).opener.open(folder);
    List<String> seeds = target.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(Path.of("corpus", "seed-" + i), seeds.get(i), ISO_8859_1);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.run(new String(input, ISO_8859_1));
  }

  public static void fuzzerTearDown() throws IOException {
    target.close();
  }
}
