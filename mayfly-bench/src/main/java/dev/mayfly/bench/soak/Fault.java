package dev.mayfly.bench.soak;

import org.jspecify.annotations.Nullable;

/** Something that a soak has found wrong with a server. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  Fault(String message) {
    super(message);
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency for one method
  static void require(boolean holds, String format, @Nullable Object... details) {
    if (!holds) {
      throw new Fault(format.formatted(details));
    }
  }
}
