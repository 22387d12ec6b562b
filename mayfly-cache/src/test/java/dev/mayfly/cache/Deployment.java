package dev.mayfly.cache;

import static java.time.Duration.ofSeconds;

import dev.mayfly.Mayfly;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The servers that tests share. Each starts when it is first used, and ends with the JVM. */
enum Deployment {
  MAYFLY {
    @Override
    String start() {
      Mayfly server = Mayfly.builder().start();
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      nodes.add(connect(server.port()));
      return server.uri();
    }
  },
  VALKEY {
    @Override
    String start() {
      return uriOf(node(Peer.VALKEY).port());
    }
  },
  CLUSTER {
    @Override
    String start() {
      int[] ports = new int[3];
      int[] buses = new int[3];
      for (int i = 0; i < 3; i++) {
        buses[i] = ServerProcess.freePort();
        ports[i] =
            node(Peer.VALKEY, "--cluster-enabled", "yes", "--cluster-port", "" + buses[i]).port();
        run(nodes.get(i), "CLUSTER", "SET-CONFIG-EPOCH", i + 1);
        run(nodes.get(i), "CLUSTER", "ADDSLOTSRANGE", i * 16384 / 3, (i + 1) * 16384 / 3 - 1);
        for (int other = 0; other < i; other++) {
          run(nodes.get(i), "CLUSTER", "MEET", "127.0.0.1", ports[other], buses[other]);
        }
      }
      Eventually.until(
          "the cluster forms",
          () -> nodes.stream().allMatch(node -> node.clusterInfo().contains("cluster_state:ok")));
      String uri = uriOf(ports[0]);
      cluster = RedisClusterClient.create(CLIENT.getResources(), uri).connect().sync();
      return uri;
    }
  },
  REDIS_BEHIND_SENTINEL {
    @Override
    String start() {
      ServerProcess sentinel = sentinelOf(node(Peer.REDIS));
      closeAtExit(sentinel);
      return sentinelUri(sentinel);
    }
  };

  private static final RedisClient CLIENT = RedisClient.create();

  @SuppressWarnings("ImmutableEnumChecker") // Filled once, by start.
  final List<RedisCommands<String, String>> nodes = new ArrayList<>();

  @SuppressWarnings("ImmutableEnumChecker")
  RedisClusterCommands<String, String> cluster;

  @SuppressWarnings("ImmutableEnumChecker")
  private String uri;

  abstract String start();

  synchronized String uri() {
    if (uri == null) {
      uri = start();
    }
    return uri;
  }

  /** A plain client that reaches every key. */
  RedisClusterCommands<String, String> commands() {
    return cluster != null ? cluster : nodes.get(0);
  }

  /** The timeout is long, so that a busy machine is not taken for a server that is down. */
  static CacheService.Builder builder(String uri) {
    return CacheService.builder(uri).timeout(ofSeconds(30));
  }

  static String uriOf(int port) {
    return "redis://127.0.0.1:" + port;
  }

  static String sentinelUri(ServerProcess sentinel) {
    return "redis-sentinel://127.0.0.1:" + sentinel.port() + "#main";
  }

  static RedisCommands<String, String> connect(int port) {
    return CLIENT.connect(RedisURI.create(uriOf(port))).sync();
  }

  static ServerProcess sentinelOf(ServerProcess primary) {
    try {
      Path config = primary.folder().resolve("sentinel.conf");
      Files.writeString(config, "sentinel monitor main 127.0.0.1 " + primary.port() + " 1\n");
      return ServerProcess.start(
          List.of(Peer.VALKEY.program("sentinel").toString(), config.toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void run(RedisCommands<String, String> node, String command, Object... words) {
    var arguments = new io.lettuce.core.protocol.CommandArgs<>(StringCodec.UTF8);
    Arrays.stream(words).forEach(word -> arguments.add(word.toString()));
    node.dispatch(
        CommandType.valueOf(command),
        new io.lettuce.core.output.StatusOutput<>(StringCodec.UTF8),
        arguments);
  }

  ServerProcess node(Peer peer, String... flags) {
    ServerProcess server = peer.start(flags);
    closeAtExit(server);
    nodes.add(connect(server.port()));
    return server;
  }

  private static void closeAtExit(ServerProcess server) {
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
  }
}
