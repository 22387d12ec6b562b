package dev.mayfly;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.LocalClient;
import dev.mayfly.server.resp.Args;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connection to an embedded server without a socket. Commands run on the calling thread, one at a
 * time, and need no password. Nothing that it returns shares memory with the server.
 */
public final class DirectClient implements AutoCloseable {
  /** These do not give one reply to each call. */
  private static final Set<String> NEED_A_SOCKET =
      Set.of(
          "subscribe",
          "psubscribe",
          "ssubscribe",
          "unsubscribe",
          "punsubscribe",
          "sunsubscribe",
          "monitor",
          "sync",
          "psync",
          "replconf",
          "client|tracking",
          "client|reply",
          "quit",
          "reset");

  /** These change what later calls of the session do. */
  private static final Set<String> NEED_A_SESSION =
      Set.of("multi", "watch", "select", "hello", "auth", "client|setname", "client|no-touch");

  private final Core core;
  private final LocalClient client;
  private final boolean shared;

  /** A shared client serves unrelated callers in turn. */
  DirectClient(Core core, boolean shared) {
    this.core = core;
    this.shared = shared;
    client = new LocalClient(core);
    client.session().resp3 = true;
    client.session().authenticated = true;
  }

  /**
   * Runs a command, and waits if it blocks. A word is a {@code byte[]}, or else the UTF-8 of its
   * text.
   *
   * @return null, or a String, Long, Double, Boolean, BigInteger, List, Set or Map, as in RESP3. An
   *     error inside one, as in the reply of EXEC, is a {@link CommandException} object.
   * @throws CommandException if the reply is an error
   * @throws IllegalStateException if the client or its server is closed. An interrupt of a call
   *     that is blocked closes the client.
   */
  public @Nullable Object call(Object... words) {
    return execute(words, new JavaReply(false));
  }

  /** As {@link #call}, with bulk strings as {@code byte[]}. */
  public @Nullable Object callBinary(Object... words) {
    return execute(words, new JavaReply(true));
  }

  @Override
  public void close() {
    client.close();
  }

  boolean isOpen() {
    return !client.session().isKilled();
  }

  private @Nullable Object execute(Object[] words, JavaReply reply) {
    client.execute(checked(words), reply, reply::decode);
    Object value = reply.take();
    if (value instanceof CommandException error) {
      throw error;
    }
    return value;
  }

  private Args checked(Object[] words) {
    if (words.length == 0) {
      throw new IllegalArgumentException("A call needs a command");
    }
    Args args = new Args();
    long maxBytes = core.config().get(Settings.PROTO_MAX_BULK_LEN);
    for (Object word : words) {
      // A copy, because a handler trusts what it has checked and another thread may hold the array.
      byte[] bytes = word instanceof byte[] raw ? raw.clone() : word.toString().getBytes(UTF_8);
      if (bytes.length > maxBytes) {
        throw new IllegalArgumentException("An argument is longer than proto-max-bulk-len");
      }
      args.add(bytes, 0, bytes.length);
    }
    Command command = core.commands().find(args);
    String name = command == null ? "" : command.name();
    if (NEED_A_SOCKET.contains(name)) {
      throw new IllegalArgumentException("'" + name + "' needs a client on the server's port");
    }
    if (shared && NEED_A_SESSION.contains(name)) {
      throw new IllegalArgumentException(
          "'" + name + "' needs a session of its own: use Mayfly.client()");
    }
    return args;
  }
}
