package dev.mayfly.server;

import dev.mayfly.engine.Store;
import dev.mayfly.server.aof.AppendOnlyLog;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.LocalClient;
import dev.mayfly.server.info.Machine;
import dev.mayfly.server.net.Network;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running server: its core, its features and its event loops. */
public final class Server implements AutoCloseable {
  /** With this many shards for each loop, two loops seldom want the same one. */
  private static final int SHARDS_PER_LOOP = 4;

  private static final long MAX_BYTES_PER_SHARD = 32L << 30;

  /** Each shard has some pages that are partly filled, which a small cache cannot afford often. */
  private static final long MIN_BYTES_PER_SHARD = 1 << 20;

  private final Core core;
  private volatile @Nullable Network network;
  private boolean closed;

  private Server(Config config, InstantSource clock) {
    core = new Core(config, clock, shardsFor(config), this::wakeCaretaker);
  }

  /** Starts a server with the data in its files, and returns once it is listening. */
  public static Server start(Config config, InstantSource clock) throws IOException {
    return start(config, clock, true);
  }

  public static Server start(Config config, InstantSource clock, boolean loadsFiles)
      throws IOException {
    Server server = new Server(config, clock);
    try {
      server.start(loadsFiles);
      return server;
    } catch (IOException | RuntimeException failure) {
      server.close();
      throw failure;
    }
  }

  public Core core() {
    return core;
  }

  public int port() {
    return core.port();
  }

  /** Returns after SHUTDOWN or {@link #close}. */
  public void awaitShutdown() {
    core.shutdown().join();
  }

  /** Does at once all that is due by now, for a caller who has moved the clock. */
  public void catchUp() {
    try (LocalClient client = new LocalClient(core)) {
      client.catchUp();
    }
  }

  /**
   * Stops all threads, and then returns all memory.
   *
   * @throws UncheckedIOException after that, if writes that should have reached the disk have not
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    core.shutdown().complete(true);
    Network running = network;
    if (running != null) {
      running.close();
    }
    List.of(core.onClose.all()).reversed().forEach(Runnable::run);
    core.store().close();
    if (!core.shutdown().join()) {
      throw new UncheckedIOException(
          new IOException("The last writes were not saved: see the log."));
    }
  }

  private void start(boolean loadsFiles) throws IOException {
    Features.install(core);
    if (loadsFiles) {
      core.service(AppendOnlyLog.class).load();
    }
    Network started = new Network(core);
    network = started;
    started.start();
    List.of(core.onStart.all()).forEach(Runnable::run);
  }

  private void wakeCaretaker(int shard) {
    Network running = network;
    if (running != null) {
      running.wakeCaretaker(shard);
    }
  }

  private static int shardsFor(Config config) {
    int loops = config.get(Settings.THREADS);
    long limit = config.get(Settings.MAXMEMORY);
    long forLoops = loops == 1 ? 1 : (long) loops * SHARDS_PER_LOOP;
    long wanted = limit == 0 ? forLoops : Math.min(forLoops, limit / MIN_BYTES_PER_SHARD);
    long forMemory = Math.ceilDiv(Math.max(limit, Machine.memoryBytes()), MAX_BYTES_PER_SHARD);
    int shards = Math.clamp(Math.max(wanted, forMemory), 1, Store.MAX_SHARDS);
    return Integer.highestOneBit(2 * shards - 1);
  }
}
