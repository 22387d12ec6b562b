package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** An open connection to one server, to the primary that Sentinels name, or to a Cluster. */
interface Topology extends AutoCloseable {
  RedisClusterAsyncCommands<byte[], byte[]> commands();

  /** The servers that take writes now. */
  List<RedisURI> primaries();

  /** Whether the keys of one command must share a slot. */
  default boolean isSharded() {
    return false;
  }

  /** A name for the server that holds a key. */
  default String nodeOf(byte[] key) {
    return "";
  }

  @Override
  void close();

  /** Connects to the first address that answers, and asks it whether it is part of a Cluster. */
  static Topology open(RedisClient client, List<RedisURI> seeds) {
    if (!seeds.get(0).getSentinels().isEmpty()) {
      return new Sentinels(client, seeds.get(0));
    }
    for (int i = 0; ; i++) {
      try {
        return open(client, seeds.get(i), seeds);
      } catch (RedisConnectionException unreachable) {
        if (i == seeds.size() - 1) {
          throw unreachable;
        }
      }
    }
  }

  private static Topology open(RedisClient client, RedisURI seed, List<RedisURI> seeds) {
    var connection = client.connect(ByteArrayCodec.INSTANCE, seed);
    boolean standalone = false;
    try {
      // Every user may run HELLO, which is not true of INFO or CLUSTER.
      List<Object> hello =
          connection.sync().dispatch(CommandType.HELLO, new ArrayOutput<>(ByteArrayCodec.INSTANCE));
      standalone =
          hello.stream().noneMatch(word -> Objects.deepEquals(word, "cluster".getBytes(UTF_8)));
      return standalone ? new Standalone(connection, seed) : new Cluster(client, seeds);
    } finally {
      if (!standalone) {
        connection.close();
      }
    }
  }

  /** The address of another node, with the credentials and TLS settings of {@code seed}. */
  private static RedisURI sibling(RedisURI seed, String host, int port) {
    return RedisURI.Builder.redis(host, port)
        .withAuthentication(seed)
        .withSsl(seed)
        .withDatabase(seed.getDatabase())
        .withTimeout(seed.getTimeout())
        .build();
  }

  record Standalone(StatefulRedisConnection<byte[], byte[]> connection, RedisURI uri)
      implements Topology {
    @Override
    public RedisClusterAsyncCommands<byte[], byte[]> commands() {
      return connection.async();
    }

    @Override
    public List<RedisURI> primaries() {
      return List.of(uri);
    }

    @Override
    public void close() {
      connection.close();
    }
  }

  /** Asks Sentinel again and again, so that no missed announcement leaves it on an old primary. */
  final class Sentinels implements Topology {
    private static final long POLL_MILLIS = 250;

    private final RedisClient client;
    private final RedisURI uri;
    private final StatefulRedisSentinelConnection<String, String> sentinel;
    private volatile Standalone primary;
    private volatile boolean closed;

    private Sentinels(RedisClient client, RedisURI uri) {
      this.client = client;
      this.uri = uri;
      sentinel = client.connectSentinel(uri);
      try {
        primary = askForPrimary().thenCompose(this::connect).join();
      } catch (RuntimeException failure) {
        sentinel.close();
        throw failure;
      }
      poll();
    }

    @Override
    public RedisClusterAsyncCommands<byte[], byte[]> commands() {
      return primary.commands();
    }

    @Override
    public List<RedisURI> primaries() {
      return primary.primaries();
    }

    @Override
    public void close() {
      closed = true;
      primary.close();
      sentinel.close();
    }

    private void poll() {
      if (!closed) {
        Futures.onEnd(
            askForPrimary().thenCompose(this::follow),
            failure ->
                CompletableFuture.delayedExecutor(POLL_MILLIS, MILLISECONDS, Runnable::run)
                    .execute(this::poll));
      }
    }

    private CompletableFuture<RedisURI> askForPrimary() {
      String name = uri.getSentinelMasterId();
      return Futures.attempt(() -> sentinel.async().getMasterAddrByName(name))
          .thenApply(
              address ->
                  (InetSocketAddress) requireNonNull(address, "Sentinel does not know " + name))
          .thenApply(address -> sibling(uri, address.getHostString(), address.getPort()));
    }

    private CompletableFuture<Void> follow(RedisURI named) {
      Standalone old = primary;
      return named.equals(old.uri)
          ? completedFuture(null)
          : connect(named)
              .thenAccept(next -> primary = next)
              .thenCompose(done -> old.connection.closeAsync());
    }

    private CompletableFuture<Standalone> connect(RedisURI node) {
      return Futures.attempt(() -> client.connectAsync(ByteArrayCodec.INSTANCE, node))
          .thenApply(connection -> new Standalone(connection, node));
    }
  }

  final class Cluster implements Topology {
    private final RedisURI seed;
    private final RedisClusterClient client;
    private final StatefulRedisClusterConnection<byte[], byte[]> connection;

    private Cluster(RedisClient model, List<RedisURI> seeds) {
      seed = seeds.get(0);
      client = RedisClusterClient.create(model.getResources(), seeds);
      var refresh =
          ClusterTopologyRefreshOptions.builder()
              .enablePeriodicRefresh(Duration.ofSeconds(10))
              .adaptiveRefreshTriggersTimeout(Duration.ofSeconds(1))
              .build();
      client.setOptions(
          ClusterClientOptions.builder(model.getOptions()).topologyRefreshOptions(refresh).build());
      try {
        connection = client.connect(ByteArrayCodec.INSTANCE);
      } catch (RuntimeException failure) {
        client.shutdown();
        throw failure;
      }
      // Lettuce would connect to each node at its first command, and refuse that command.
      Futures.each(
              primaries(), node -> connection.getConnectionAsync(node.getHost(), node.getPort()))
          .exceptionally(oneIsDown -> List.of())
          .join();
    }

    @Override
    public RedisClusterAsyncCommands<byte[], byte[]> commands() {
      return connection.async();
    }

    @Override
    public List<RedisURI> primaries() {
      return connection.getPartitions().stream()
          .filter(node -> node.getRole().isUpstream() && !node.hasNoSlots())
          .map(node -> sibling(seed, node.getUri().getHost(), node.getUri().getPort()))
          .toList();
    }

    @Override
    public boolean isSharded() {
      return true;
    }

    @Override
    public String nodeOf(byte[] key) {
      RedisClusterNode node = connection.getPartitions().getMasterBySlot(SlotHash.getSlot(key));
      return node == null ? "" : node.getNodeId();
    }

    @Override
    public void close() {
      connection.close();
      client.shutdown();
    }
  }
}
