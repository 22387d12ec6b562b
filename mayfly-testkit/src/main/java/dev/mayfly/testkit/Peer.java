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

/** A server that Mayfly is compared with, in the version that it is compared with. */
public enum Peer {
  VALKEY("valkey", "9.1"),
  REDIS("redis", "8.8");

  private final String product;
  private final String version;

  Peer(String product, String version) {
    this.product = product;
    this.version = version;
  }

  /**
   * The path of one of the peer's programs, such as "server", "cli" or "sentinel". Where the peer
   * is not installed the calling test is skipped, or in CI, fails.
   */
  public Path program(String name) {
    Optional<Path> folder = folder();
    String missing =
        product + "-server " + version + " is not installed: run scripts/install-peers";
    if (folder.isEmpty() && System.getenv("CI") != null) {
      throw new IllegalStateException(missing);
    }
    Assumptions.assumeTrue(folder.isPresent(), missing);
    return folder.orElseThrow().resolve(product + "-" + name);
  }

  /** Starts the peer on a free port, in a scratch folder, with no save points. */
  public ServerProcess start(String... flags) {
    return ServerProcess.start(program("server"), flags);
  }

  private Optional<Path> folder() {
    Path installed = Path.of(System.getProperty("user.home"), ".cache", "mayfly", product, "bin");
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
      return new String(output.readAllBytes(), StandardCharsets.UTF_8).contains("v=" + version);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
