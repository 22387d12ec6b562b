package dev.mayfly.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A minor version of Valkey or Redis, which scripts/install-peers puts in {@code home}. */
record Release(String product, String version, String home) {
  /** See {@link Peer#program}. */
  Path program(String name) {
    Optional<Path> folder = folder();
    String missing =
        product + "-server " + version + " is not installed: run scripts/install-peers --old";
    if (folder.isEmpty() && System.getenv("CI") != null) {
      throw new IllegalStateException(missing);
    }
    Assumptions.assumeTrue(folder.isPresent(), missing);
    return folder.orElseThrow().resolve(product + "-" + name);
  }

  private Optional<Path> folder() {
    Path installed = Path.of(System.getProperty("user.home"), ".cache", "mayfly", home, "bin");
    String[] searchPath = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
    return Stream.concat(Stream.of(installed), Arrays.stream(searchPath).map(Path::of))
        .filter(folder -> isThisVersion(folder.resolve(product + "-server")))
        .findFirst();
  }

  private boolean isThisVersion(Path server) {
    if (!Files.isExecutable(server)) {
      return false;
    }
    try (var output = new ProcessBuilder(server.toString(), "--version").start().getInputStream()) {
      return new String(output.readAllBytes(), StandardCharsets.UTF_8)
          .contains("v=" + version + ".");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
