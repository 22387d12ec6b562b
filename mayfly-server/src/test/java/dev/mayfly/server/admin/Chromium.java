package dev.mayfly.server.admin;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType.LaunchOptions;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The Chromium on the PATH, headless. Without one the test is skipped, or in CI, fails. */
record Chromium(Playwright driver, Browser browser) implements AutoCloseable {
  static Chromium launch() {
    Optional<Path> program =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(folder -> Path.of(folder, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(program.isPresent() || System.getenv("CI") != null, "chromium is not on the PATH");
    Playwright driver =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    var options =
        new LaunchOptions()
            .setExecutablePath(program.orElseThrow())
            .setArgs(List.of("--disable-gpu", "--disable-quic"));
    return new Chromium(driver, driver.chromium().launch(options));
  }

  @Override
  public void close() {
    driver.close();
  }
}
