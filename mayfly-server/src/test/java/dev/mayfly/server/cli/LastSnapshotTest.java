package dev.mayfly.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A signal ends in Server.close, as a test does. */
class LastSnapshotTest {
  @ParameterizedTest
  @CsvSource({"'',default,false", "60 1,default,true", "'',save now,true", "60 1,NoSave,false"})
  void followsTheSavePointsUnlessToldOtherwise(
      String points, String onSignal, boolean saves, @TempDir Path dir) {
    try (var server =
        new TestServer(
            "--dir", dir.toString(), "--save", points, "--shutdown-on-sigterm", onSignal)) {
      server.run("SET k v");
    }
    assertThat(Files.exists(dir.resolve("dump.rdb"))).isEqualTo(saves);
  }
}
