package dev.mayfly.server.scripting;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a script declares about itself, in its shebang or its registration. */
enum ScriptFlag {
  NO_WRITES,
  ALLOW_OOM,
  ALLOW_STALE,
  NO_CLUSTER,
  ALLOW_CROSS_SLOT_KEYS;

  static Optional<ScriptFlag> named(String label) {
    return Stream.of(values()).filter(flag -> flag.label().equals(label)).findFirst();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
