package dev.mayfly.lua.compiler;

import dev.mayfly.lua.value.LuaString;
import java.util.Map;
import java.util.Set;

/**
 * A compiled piece of source.
 *
 * @param globals the names of all the globals that it mentions
 */
public record Chunk(Prototype main, Set<String> globals) {
  /**
   * Compiles {@code source}, which error messages will call {@code name}.
   *
   * @param knownKeys the keys of the libraries, for equal constants to share
   * @throws LuaError for a syntax error
   */
  public static Chunk compile(byte[] source, String name, Map<String, LuaString> knownKeys) {
    Parser parser = new Parser(new Lexer(source, name, knownKeys));
    return new Chunk(Generator.generate(parser.chunk(), name), parser.globalsRead);
  }
}
