package dev.mayfly.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mayfly.Mayfly;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Needs Node.js. Without it the test is skipped, or in CI, fails. */
class BullMqTest {
  private static final Path SOURCE = Path.of("src/test/bullmq");
  private static final Path FOLDER = Path.of("target/bullmq");

  @Test
  void runsDelayedAndRetriedJobs() throws IOException, InterruptedException {
    boolean hasNpm =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "npm")));
    assumeTrue(hasNpm || System.getenv("CI") != null, "npm is not on the PATH");
    Files.createDirectories(FOLDER);
    for (String name : List.of("package.json", "jobs.mjs")) {
      Files.copy(SOURCE.resolve(name), FOLDER.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline");
    try (Mayfly mayfly = Mayfly.builder().set("maxmemory-policy", "noeviction").start()) {
      assertThat(run("node", "jobs.mjs", Integer.toString(mayfly.port())).lines())
          .containsExactlyInAnyOrder(
              "plain completed in attempt 1",
              "delayed completed in attempt 1, after its delay",
              "flaky completed in attempt 3",
              "hopeless failed in attempt 2",
              "completed=3 failed=1");
    }
  }

  private static String run(String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(FOLDER.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
