package dev.mayfly;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.evict.EvictionPolicy;
import dev.mayfly.server.Server;
import dev.mayfly.server.aof.LogSettings;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A server in this JVM. Clients reach it on its port, and any thread may call it directly.
 *
 * <pre>{@code
 * try (Mayfly mayfly = Mayfly.builder().set("maxmemory", "64mb").start()) {
 *   mayfly.call("SET", "greeting", "hello", "EX", 60);
 *   RedisClient client = RedisClient.create(mayfly.uri());
 * }
 * }</pre>
 */
public final class Mayfly implements AutoCloseable {
  private final Server server;
  private final IdleClients idleClients = new IdleClients();
  private volatile boolean closing;

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a close that SHUTDOWN began.
  private Mayfly(Server server) {
    this.server = server;
    // SHUTDOWN runs on a thread that closing waits for, and must not end the application.
    server
        .core()
        .shutdown()
        .thenRun(
            () -> {
              if (!closing) {
                Thread.ofPlatform().name("mayfly-shutdown").start(this::close);
              }
            });
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The TCP port. It is an error to ask a server that has none. */
  public int port() {
    if (server.port() == 0) {
      throw new IllegalStateException("This server was started without a port");
    }
    return server.port();
  }

  /** The address for clients on this machine, such as {@code redis://127.0.0.1:40123}. */
  public String uri() {
    int port = port();
    String first = addresses().getFirst().replaceFirst("^-", "");
    String host = Set.of("*", "0.0.0.0", "::*", "::").contains(first) ? "127.0.0.1" : first;
    return "redis://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /**
   * Runs one command on database 0, as {@link DirectClient#call} does. Commands that leave state
   * for the next one, such as MULTI and SELECT, need a {@link #client}.
   */
  public @Nullable Object call(Object... words) {
    return borrowing(client -> client.call(words));
  }

  /** As {@link #call}, with bulk strings as {@code byte[]}. */
  public @Nullable Object callBinary(Object... words) {
    return borrowing(client -> client.callBinary(words));
  }

  /** A client with a session of its own, which the caller closes. */
  public DirectClient client() {
    return new DirectClient(server.core(), false);
  }

  /** After a move of the clock, does what has fallen due: expiry, its events, and timeouts. */
  public void catchUp() {
    server.catchUp();
  }

  /** Returns when the server's threads have ended and its memory is freed. */
  @Override
  public void close() {
    closing = true;
    server.close();
    idleClients.clear();
  }

  private List<String> addresses() {
    return server.core().config().get(Settings.BIND);
  }

  private @Nullable Object borrowing(Function<DirectClient, @Nullable Object> call) {
    DirectClient idle = idleClients.take();
    DirectClient client = idle != null ? idle : new DirectClient(server.core(), true);
    try {
      return call.apply(client);
    } finally {
      if (!client.isOpen() || !idleClients.offer(client)) {
        client.close();
      }
    }
  }

  /**
   * A server's settings. By default it listens on a free port of 127.0.0.1, uses no file, and
   * evicts the least recently used keys at 256 MB.
   */
  public static final class Builder {
    private static final int MOST_DEFAULT_THREADS = 4;

    private final List<Consumer<Config>> choices = new ArrayList<>();
    private InstantSource clock = InstantSource.system();

    private Builder() {}

    /** Any setting, as a line of the config file would give it: {@code set("maxmemory", "1gb")}. */
    public Builder set(String name, Object... values) {
      String[] words = Arrays.stream(values).map(Object::toString).toArray(String[]::new);
      choices.add(
          config -> {
            try {
              config.with(name, words);
            } catch (ConfigException mistake) {
              throw new IllegalArgumentException(name + ": " + mistake.getMessage(), mistake);
            }
          });
      return this;
    }

    public Builder port(int port) {
      return set("port", port);
    }

    /** Opens no socket: the server takes direct calls only. */
    public Builder noPort() {
      choices.add(config -> config.set(Settings.BIND, List.of()));
      return this;
    }

    /** The time by which keys expire and blocked commands give up. See {@link Mayfly#catchUp}. */
    public Builder clock(InstantSource clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /**
     * Starts a new server, and returns once it takes commands.
     *
     * @throws IllegalArgumentException naming a setting that is wrong
     * @throws UncheckedIOException if the port cannot be opened, or a data file cannot be loaded
     */
    public Mayfly start() {
      Config config =
          Config.defaults()
              .set(Settings.PORT, 0)
              .set(Settings.SAVE, List.of())
              .set(Settings.BIND, List.of("127.0.0.1"))
              .set(
                  Settings.THREADS, Math.min(MOST_DEFAULT_THREADS, Settings.THREADS.defaultValue()))
              .set(Settings.MAXMEMORY, 256L << 20)
              .set(Settings.MAXMEMORY_POLICY, EvictionPolicy.ALLKEYS_LRU);
      choices.forEach(choice -> choice.accept(config));
      try {
        return new Mayfly(Server.start(config, clock, usesFiles(config)));
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }

    /** A stray dump.rdb in an application's working directory must not end up in its cache. */
    private static boolean usesFiles(Config config) {
      return !config.get(Settings.SAVE).isEmpty()
          || config.get(LogSettings.APPENDONLY)
          || !config.get(Settings.DIR).equals(Settings.DIR.defaultValue());
    }
  }
}
