package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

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
import io.lettuce.core.masterreplica.MasterReplica;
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
  CompletableFuture<List<RedisURI>> primaries();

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
    public CompletableFuture<List<RedisURI>> primaries() {
      return completedFuture(List.of(uri));
    }

    @Override
    public void close() {
      connection.close();
    }
  }

  final class Sentinels implements Topology {
    private final RedisURI uri;
    private final StatefulRedisConnection<byte[], byte[]> connection;
    private final StatefulRedisSentinelConnection<String, String> sentinel;

    private Sentinels(RedisClient client, RedisURI uri) {
      this.uri = uri;
      sentinel = client.connectSentinel(uri);
      try {
        connection = MasterReplica.connect(client, ByteArrayCodec.INSTANCE, uri);
      } catch (RuntimeException failure) {
        sentinel.close();
        throw failure;
      }
    }

    @Override
    public RedisClusterAsyncCommands<byte[], byte[]> commands() {
      return connection.async();
    }

    @Override
    public CompletableFuture<List<RedisURI>> primaries() {
      return sentinel
          .async()
          .getMasterAddrByName(uri.getSentinelMasterId())
          .thenApply(InetSocketAddress.class::cast)
          .thenApply(primary -> List.of(sibling(uri, primary.getHostString(), primary.getPort())))
          .toCompletableFuture();
    }

    @Override
    public void close() {
      connection.close();
      sentinel.close();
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
      primaries()
          .thenCompose(
              nodes ->
                  Futures.each(
                      nodes, node -> connection.getConnectionAsync(node.getHost(), node.getPort())))
          .exceptionally(oneIsDown -> List.of())
          .join();
    }

    @Override
    public RedisClusterAsyncCommands<byte[], byte[]> commands() {
      return connection.async();
    }

    @Override
    public CompletableFuture<List<RedisURI>> primaries() {
      return completedFuture(
          connection.getPartitions().stream()
              .filter(node -> node.getRole().isUpstream() && !node.hasNoSlots())
              .map(node -> sibling(seed, node.getUri().getHost(), node.getUri().getPort()))
              .toList());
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
