package dev.mayfly.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisBusyException;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisLoadingException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way to the server, which fails fast when there is none. Lettuce refuses commands while it is
 * disconnected. A node that stays connected but lets a command time out is "silent": reads skip it
 * until a probe is answered, so only the first of them wait.
 */
final class Link implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(500);
  private static final Duration LEAST_CONNECT_TIMEOUT = Duration.ofSeconds(5);

  interface Command<T>
      extends Function<RedisClusterAsyncCommands<byte[], byte[]>, CompletionStage<T>> {}

  private final List<RedisURI> seeds;
  private final ClientResources resources;
  private final RedisClient client;
  private final RedisClient trackingClient;
  private final Executor retries;
  private final Set<String> silentNodes = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Topology topology;
  private volatile RuntimeException unconnected = new RedisException("Not connected");
  private volatile boolean closed;

  /** Throws if the server refuses the login. If it is unreachable, keeps trying on {@code pool}. */
  Link(List<String> uris, Duration timeout, Executor pool) {
    seeds = uris.stream().map(RedisURI::create).toList();
    // A handshake, the first above all, takes much longer than a command.
    Duration connectTimeout = Collections.max(List.of(timeout, LEAST_CONNECT_TIMEOUT));
    for (RedisURI seed : seeds) {
      seed.setTimeout(connectTimeout);
      seed.getSentinels().forEach(sentinel -> sentinel.setTimeout(connectTimeout));
    }
    retries = CompletableFuture.delayedExecutor(RETRY_PAUSE.toMillis(), MILLISECONDS, pool);
    resources =
        ClientResources.builder()
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .reconnectDelay(Delay.exponential(Duration.ZERO, RETRY_PAUSE, 2, MILLISECONDS))
            .build();
    ClientOptions options =
        ClientOptions.builder()
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .timeoutOptions(TimeoutOptions.enabled(timeout))
            .socketOptions(
                SocketOptions.builder().connectTimeout(connectTimeout).keepAlive(true).build())
            .build();
    client = RedisClient.create(resources);
    client.setOptions(options);
    trackingClient = RedisClient.create(resources);
    trackingClient.setOptions(
        options.mutate().autoReconnect(false).protocolVersion(ProtocolVersion.RESP3).build());
    if (!connect()) {
      failIfRefused();
      LOG.warn(
          "Cannot reach {}. Reads will use their loaders until it answers.", seeds, unconnected);
      retries.execute(this::reconnect);
    }
  }

  /** Sends a command, even to a silent node. */
  <T> CompletableFuture<T> send(Command<T> command) {
    return Futures.attempt(() -> command.apply(topology().commands()));
  }

  /** Sends a command that the caller can do without, unless the node of {@code key} is silent. */
  <T> CompletableFuture<T> ask(byte[] key, Command<T> command) {
    if (!silentNodes.isEmpty() && silentNodes.contains(topology().nodeOf(key))) {
      return CompletableFuture.failedFuture(new RedisException("The server is not answering"));
    }
    return send(command)
        .whenComplete(
            (reply, failure) -> {
              if (isTimeout(failure)) {
                String node = topology().nodeOf(key);
                if (silentNodes.add(node)) {
                  probe(node, key);
                }
              }
            });
  }

  boolean isSharded() {
    Topology current = topology;
    return current != null && current.isSharded();
  }

  CompletableFuture<List<RedisURI>> primaries() {
    return Futures.attempt(() -> completedFuture(topology().primaries()));
  }

  /** Opens a RESP3 connection that stays closed once it is lost. */
  CompletableFuture<StatefulRedisConnection<String, String>> connectOnce(RedisURI node) {
    return Futures.attempt(() -> trackingClient.connectAsync(StringCodec.UTF8, node));
  }

  /** Runs a task that never blocks, now and at intervals, until this link closes. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing the resources cancels it.
  void repeat(long periodMillis, Runnable task) {
    resources.eventExecutorGroup().scheduleWithFixedDelay(task, 0, periodMillis, MILLISECONDS);
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The CacheService is closed");
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (topology != null) {
      topology.close();
    }
    trackingClient.shutdown();
    client.shutdown();
    resources.shutdown(0, 2, SECONDS).awaitUninterruptibly();
  }

  private Topology topology() {
    Topology current = topology;
    if (current == null) {
      throw unconnected;
    }
    return current;
  }

  private synchronized boolean connect() {
    try {
      topology = Topology.open(client, seeds);
      return true;
    } catch (RuntimeException failure) {
      unconnected = failure;
      return false;
    }
  }

  private synchronized void reconnect() {
    if (!closed && !connect()) {
      retries.execute(this::reconnect);
    }
  }

  /** A wrong password or database is a mistake that waiting does not mend. */
  private void failIfRefused() {
    for (Throwable cause = unconnected; cause != null; cause = cause.getCause()) {
      if (cause instanceof RedisCommandExecutionException
          && !(cause instanceof RedisLoadingException || cause instanceof RedisBusyException)
          && !String.valueOf(cause.getMessage()).contains("max number of clients")) {
        close();
        throw new CacheException(
            seeds + " refused the connection: " + cause.getMessage(), unconnected);
      }
    }
  }

  private void probe(String node, byte[] key) {
    Futures.onEnd(
        send(commands -> commands.exists(key)),
        failure -> {
          if (isTimeout(failure) && !closed) {
            probe(node, key);
          } else {
            silentNodes.remove(node);
          }
        });
  }

  private static boolean isTimeout(@Nullable Throwable failure) {
    return failure != null && Futures.unwrap(failure) instanceof RedisCommandTimeoutException;
  }
}
