package dev.mayfly.server.scripting;

import dev.mayfly.lua.value.LuaFunction;
import java.util.Set;

/**
 * Something that a client can run.
 *
 * @param declaresFlags false for an EVAL script without a shebang, which is judged by what it does
 *     as it runs; any other is judged by its flags before it starts
 */
record Script(
    Kind kind, String name, LuaFunction body, boolean declaresFlags, Set<ScriptFlag> flags) {
  enum Kind {
    EVAL("SCRIPT", "user_script"),
    FUNCTION("FUNCTION", "user_function");

    /** The command whose KILL stops it. */
    final String command;

    /** What error messages call its source. */
    final String chunk;

    Kind(String command, String chunk) {
      this.command = command;
      this.chunk = chunk;
    }
  }

  boolean has(ScriptFlag flag) {
    return flags.contains(flag);
  }

  boolean declaresWrites() {
    return declaresFlags && !has(ScriptFlag.NO_WRITES);
  }
}
