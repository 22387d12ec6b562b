package dev.mayfly.server.cli;

import dev.mayfly.server.config.Catalog;
import dev.mayfly.server.config.Setting;

/** The text of {@code mayfly --help}. */
final class Usage {
  private static final String INTRODUCTION =
      """
      Usage: mayfly [CONFIG-FILE] [--SETTING VALUE...]... [-]
             mayfly doctor [URL]     examine a running Mayfly, Valkey or Redis
             mayfly --help | --version

      Runs a cache server that speaks Valkey's protocol. Flags override the file, and - reads
      directives from standard input. MAYFLY_JAVA_OPTS gives options to the JVM.

        mayfly --maxmemory 1gb --maxmemory-policy allkeys-lfu
        mayfly valkey.conf --port 7000 --save ""

      Settings:
      """;

  private Usage() {}

  static String text() {
    StringBuilder text = new StringBuilder(INTRODUCTION);
    for (Setting<?> setting : Catalog.declared()) {
      text.append(
          "  --%s <%s>  (default: %s)\n"
              .formatted(setting.name(), setting.type().describe(), setting.describeDefault()));
      text.append("      ").append(setting.doc().replace("`", "")).append('\n');
    }
    return text
        + "\ndocs/configuration.md says what becomes of Valkey's and Redis's other settings.";
  }
}
