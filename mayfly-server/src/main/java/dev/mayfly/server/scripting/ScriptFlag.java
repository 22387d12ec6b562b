package dev.mayfly.server.scripting;

import dev.mayfly.server.config.Types;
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
    return Types.spell(this);
  }
}
