package dev.mayfly.server;

import dev.mayfly.engine.Audit;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.core.Dispatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A server with two event loops on a free port, whose clock stands still until the test moves it.
 * Closing it audits the store, and fails on a leak.
 */
public final class TestServer implements AutoCloseable {
  public final Server server;
  private final AtomicLong nowMillis = new AtomicLong(System.currentTimeMillis());
  private final List<RespClient> clients = new ArrayList<>();
  private final RespClient first;

  /** Takes flags as the command line does, such as {@code "--maxmemory", "2mb"}. */
  public TestServer(String... flags) {
    this(null, flags);
  }

  /** With a clock other than null, {@link #advance} has no effect. */
  public TestServer(InstantSource clock, String... flags) {
    Stream<String> usual =
        Stream.of("--port", "0", "--bind", "127.0.0.1", "--threads", "2", "--save", "");
    try {
      server =
          Server.start(
              Config.fromArguments(Stream.concat(usual, Stream.of(flags)).toList()),
              clock != null ? clock : () -> Instant.ofEpochMilli(nowMillis.get()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    first = connect();
  }

  /** Waits for something that another thread is about to do. */
  public static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("The condition did not come to hold");
      }
      LockSupport.parkNanos(200_000);
    }
  }

  public int port() {
    return server.port();
  }

  /** Another connection, which closes with the server. Connections take the loops in turn. */
  public synchronized RespClient connect() {
    clients.add(RespClient.connect(server.port()));
    return clients.getLast();
  }

  /** Calls through the first connection; see {@link RespClient#plain}. */
  public Object call(Object... words) {
    return first.plain(words);
  }

  /** Calls a command whose words are separated by spaces. */
  public Object run(String line) {
    return call((Object[]) line.split(" ", -1));
  }

  /** A field of INFO. */
  public String info(String field) {
    return first
        .text("INFO", "everything")
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .map(line -> line.substring(field.length() + 1))
        .findFirst()
        .orElse(null);
  }

  public long nowMillis() {
    return nowMillis.get();
  }

  /** Moves the clock, and returns once all that falls due has been done. */
  public void advance(long millis) {
    moveClock(millis);
    server.catchUp();
  }

  /** Leaves the server to notice by itself, as it must if that makes it stop. */
  public void moveClock(long millis) {
    nowMillis.addAndGet(millis);
  }

  @Override
  public void close() {
    clients.forEach(RespClient::close);
    try (server) {
      if (!server.core().shutdown().isDone()) {
        // It runs last of all, when the loops have stopped and any final snapshot is written.
        auditOnClose();
      }
    }
  }

  private void auditOnClose() {
    Runnable[] later = server.core().onClose.all();
    List.of(later).forEach(hook -> server.core().onClose.set(hook, false));
    server.core().onClose.add(this::audit);
    List.of(later).forEach(server.core().onClose::add);
  }

  private void audit() {
    try (var dispatcher = new Dispatcher(server.core())) {
      dispatcher.accessor().lock(server.core().store().allShards(), 0);
      Audit audit = new Audit(dispatcher.accessor());
      audit.checkInvariants();
      audit.emptyAndCheckForLeaks();
    }
  }
}
