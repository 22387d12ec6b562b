package dev.mayfly.server.doctor;

import java.io.PrintWriter;
import java.util.function.DoubleConsumer;

/** One terminal line that fills up, and is wiped when closed. */
final class ProgressBar implements DoubleConsumer, AutoCloseable {
  private static final int WIDTH = 30;

  private final PrintWriter terminal;
  private String shown = "";

  ProgressBar(PrintWriter terminal) {
    this.terminal = terminal;
  }

  @Override
  public void accept(double done) {
    int filled = Math.clamp((int) (done * WIDTH), 0, WIDTH);
    String bar = "#".repeat(filled) + ".".repeat(WIDTH - filled);
    String line = "Examining [" + bar + "] " + (int) (done * 100) + "%";
    if (!line.equals(shown)) {
      shown = line;
      terminal.append('\r').append(line).flush();
    }
  }

  @Override
  public void close() {
    if (!shown.isEmpty()) {
      terminal.append('\r').append(" ".repeat(shown.length())).append('\r').flush();
    }
  }
}
