package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A Lua script of this package, sent in full only to a server that does not know its digest. */
final class Script {
  private final byte[] source;
  private final String digest;

  Script(String resource) {
    try (InputStream in = requireNonNull(Script.class.getResourceAsStream(resource), resource)) {
      source = in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    digest = Base16.digest(source);
  }

  /** Arguments other than byte arrays are sent as text. */
  <T> Link.Command<T> call(ScriptOutputType output, byte[][] keys, Object... arguments) {
    byte[][] values = new byte[arguments.length][];
    Arrays.setAll(
        values,
        i ->
            arguments[i] instanceof byte[] bytes ? bytes : arguments[i].toString().getBytes(UTF_8));
    return commands ->
        commands
            .<T>evalsha(digest, output, keys, values)
            .exceptionallyCompose(
                failure ->
                    Futures.unwrap(failure) instanceof RedisNoScriptException
                        ? commands.<T>eval(source, output, keys, values)
                        : CompletableFuture.<T>failedFuture(failure));
  }
}
