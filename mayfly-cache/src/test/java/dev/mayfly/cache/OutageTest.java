package dev.mayfly.cache;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.sync.RedisCommands;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OutageTest {
  private static final Lifetime LIFETIME = Lifetime.of(ofMinutes(5));

  @Test
  void withoutAServerReadsShareOneLoadAndWritesAreReported() {
    MeterRegistry metrics = new SimpleMeterRegistry();
    try (ServerProcess server = Peer.VALKEY.start();
        CacheService service =
            Deployment.builder(Deployment.uriOf(server.port()))
                .metrics(metrics)
                .executor(Runnable::run)
                .connect()) {
      Cache<String> cache =
          service.cache("c", String.class, LIFETIME, options -> options.localTier(10));
      cache.set("a", "cached");
      Counter localHits = metrics.get("mayfly.cache.gets").tag("result", "local").counter();
      Eventually.until("a local hit", () -> cache.get("a") != null && localHits.count() > 0);
      server.process().destroyForcibly().onExit().join();
      Eventually.until("the copy is dropped", () -> cache.get("a") == null);

      HeldLoad load = new HeldLoad(cache, "a");
      var joined = cache.async().get("a", key -> completedFuture("second"));
      assertThat(load.finish("first")).isEqualTo("first");
      assertThat(joined.join()).isEqualTo("first");
      assertThat(cache.getAll(List.of("a", "b"), keys -> Map.of("b", "v")))
          .isEqualTo(Map.of("b", "v"));

      List<Runnable> changes =
          List.of(
              () -> cache.invalidate("a"),
              () -> cache.invalidateTag("t"),
              cache::invalidateAll,
              () -> cache.set("a", "v"),
              () -> cache.update("a", "v"),
              () -> cache.shorten("a", ofSeconds(1)));
      changes.forEach(change -> assertThatThrownBy(change::run).isInstanceOf(CacheException.class));
      assertThatThrownBy(cache.async().invalidate("a")::join)
          .hasCauseInstanceOf(CacheException.class);
    }
  }

  @Test
  void aServiceThatStartsBeforeItsServerConnectsLater() {
    int port = ServerProcess.freePort();
    try (CacheService service = CacheService.connect(Deployment.uriOf(port))) {
      Cache<String> cache = service.cache("c", String.class, LIFETIME);
      assertThat(cache.get("a", key -> "loaded")).isEqualTo("loaded");
      try (ServerProcess server = Peer.VALKEY.start()) {
        Deployment.connect(server.port()).configSet("port", "" + port);
        Eventually.until(
            "it caches", () -> cache.get("a", key -> "loaded") != null && cache.get("a") != null);
      }
    }
  }

  @Test
  void onlyTheFirstReadWaitsForASilentServer() {
    MeterRegistry metrics = new SimpleMeterRegistry();
    try (ServerProcess server = Peer.VALKEY.start();
        CacheService service =
            CacheService.builder(Deployment.uriOf(server.port()))
                .timeout(ofMillis(300))
                .metrics(metrics)
                .executor(Runnable::run)
                .connect()) {
      var admin = Deployment.connect(server.port());
      Cache<String> cache = service.cache("c", String.class, LIFETIME);
      // A script that is held for its write holds up all that follows it on the connection.
      Deployment.run(admin, "CLIENT", "PAUSE", 60_000, "WRITE");
      assertThat(cache.get("a", key -> "loaded")).isEqualTo("loaded");
      assertThat(cache.async().get("b", key -> completedFuture("at once")))
          .isCompletedWithValue("at once");
      assertThatThrownBy(() -> cache.invalidate("a")).isInstanceOf(CacheException.class);
      Deployment.run(admin, "CLIENT", "UNPAUSE");
      Eventually.until(
          "it caches again",
          () -> cache.get("c", key -> "loaded") != null && cache.get("c") != null);
    }
  }

  @Test
  void aFullServerCostsOnlyTheCaching() {
    try (ServerProcess server = Peer.VALKEY.start("--maxmemory", "1");
        CacheService service = Deployment.builder(Deployment.uriOf(server.port())).connect()) {
      Cache<String> cache = service.cache("c", String.class, LIFETIME);
      assertThat(cache.get("a", key -> "loaded")).isEqualTo("loaded");
      assertThatThrownBy(() -> cache.set("a", "v"))
          .isInstanceOf(CacheException.class)
          .hasMessageContaining("OOM");
    }
  }

  @Test
  void aWrongPasswordFailsAtOnceAndIsNotPrinted() {
    try (ServerProcess server = Peer.VALKEY.start("--requirepass", "right")) {
      assertThatThrownBy(() -> CacheService.connect("redis://:mistaken@127.0.0.1:" + server.port()))
          .isInstanceOf(CacheException.class)
          .hasMessageContaining("WRONGPASS")
          .hasMessageNotContaining("mistaken");
      CacheService service = CacheService.connect("redis://:right@127.0.0.1:" + server.port());
      Cache<String> cache = service.cache("c", String.class, LIFETIME);
      cache.set("a", "v");
      service.close();
      assertThatIllegalStateException()
          .isThrownBy(() -> cache.get("a"))
          .withMessageContaining("closed");
    }
  }

  @Test
  void aHungLoaderLosesItsLease() {
    String uri = Deployment.VALKEY.uri();
    try (CacheService hung =
            Deployment.builder(uri).lease(ofMillis(100)).longestLoad(ofMillis(50)).connect();
        CacheService other = Deployment.builder(uri).connect()) {
      HeldLoad load = new HeldLoad(hung.cache("hung", String.class, LIFETIME), "a");
      Cache<String> cache = other.cache("hung", String.class, LIFETIME);
      assertThat(cache.get("a", key -> "second")).isEqualTo("second");
      load.finish("first");
      assertThat(cache.get("a")).isEqualTo("second");
    }
  }

  @Test
  void commandsAndTrackingFollowASentinelFailover() {
    try (ServerProcess primary = Peer.VALKEY.start("--repl-diskless-sync-delay", "0");
        ServerProcess replica =
            Peer.VALKEY.start("--replicaof", "127.0.0.1", "" + primary.port())) {
      var promoted = Deployment.connect(replica.port());
      Eventually.until(
          "the replica is in step", () -> promoted.info("replication").contains("link_status:up"));
      MeterRegistry metrics = new SimpleMeterRegistry();
      try (ServerProcess sentinel = Deployment.sentinelOf(primary);
          CacheService service =
              CacheService.builder(Deployment.sentinelUri(sentinel)).metrics(metrics).connect()) {
        Cache<String> cache =
            service.cache("c", String.class, LIFETIME, options -> options.localTier(10));
        cache.set("a", "before");
        var admin = Deployment.connect(sentinel.port());
        Eventually.until("Sentinel begins a failover", () -> failOver(admin));
        Eventually.until(
            "the replica is promoted", () -> promoted.info("replication").contains("role:master"));
        promoted.psetex("c:a", 60_000, "V,,\n\"after\"");
        Eventually.until("reads follow", () -> "after".equals(cache.get("a")));
        Counter localHits = metrics.get("mayfly.cache.gets").tag("result", "local").counter();
        double before = localHits.count();
        Eventually.until(
            "tracking follows", () -> cache.get("a") != null && localHits.count() > before);
        promoted.del("c:a");
        Eventually.until("the copy is dropped", () -> cache.get("a") == null);
      }
    }
  }

  private static boolean failOver(RedisCommands<String, String> sentinel) {
    try {
      Deployment.run(sentinel, "SENTINEL", "FAILOVER", "main");
      return true;
    } catch (RedisCommandExecutionException replicaNotYetKnown) {
      return false;
    }
  }
}
