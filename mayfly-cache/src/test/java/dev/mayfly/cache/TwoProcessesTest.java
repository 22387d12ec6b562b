package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A second JVM runs {@link #main}. One such JVM serves all deployments, as it is slow to start. */
@Timeout(120)
class TwoProcessesTest {
  private static final int CALLERS_EACH = 500;
  private static final Duration LEASE = ofMillis(800);

  @Test
  void aThousandCallersCauseOneLoadAndADeadLoaderIsReplaced() throws IOException {
    List<String> uris = Arrays.stream(Deployment.values()).map(Deployment::uri).toList();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                TwoProcessesTest.class.getName()));
    command.addAll(uris);
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    List<CacheService> services =
        uris.stream().map(uri -> Deployment.builder(uri).connect()).toList();
    try (BufferedReader replies = child.inputReader(UTF_8)) {
      for (CacheService service : services) {
        assertThat(replies.readLine()).isEqualTo("ready");
        child.getOutputStream().write('\n');
        child.getOutputStream().flush();
        int loads = stampede(service, "here", "there");
        assertThat(loads + Integer.parseInt(replies.readLine())).isEqualTo(1);
      }

      assertThat(replies.readLine()).isEqualTo("loading");
      var takeovers =
          services.stream()
              .map(
                  service ->
                      cache(service).async().get("hung", key -> completedFuture("taken over")))
              .toList();
      LockSupport.parkNanos(LEASE.multipliedBy(3).dividedBy(2).toNanos());
      assertThat(takeovers)
          .as("while the holder lives and renews")
          .noneMatch(CompletableFuture::isDone);
      child.destroyForcibly();
      assertThat(takeovers).extracting(CompletableFuture::join).containsOnly("taken over");
    } finally {
      child.destroyForcibly();
      services.forEach(CacheService::close);
    }
  }

  public static void main(String[] uris) throws IOException {
    for (String uri : uris) {
      try (CacheService service = Deployment.builder(uri).connect()) {
        System.out.println("ready");
        System.in.skipNBytes(1);
        System.out.println(stampede(service, "there", "here"));
      }
    }
    for (String uri : uris) {
      var unused = new HeldLoad(cache(Deployment.builder(uri).lease(LEASE).connect()), "hung");
    }
    System.out.println("loading");
    System.in.skipNBytes(1);
  }

  /** Counts this process's loads. None ends until both processes have all their callers going. */
  private static int stampede(CacheService service, String self, String other) {
    var loads = new AtomicInteger();
    var callers = new AtomicInteger();
    Cache<String> cache = cache(service);
    Function<String, String> loader =
        key -> {
          loads.incrementAndGet();
          Eventually.until(
              "all have called", () -> cache.get(self) != null && cache.get(other) != null);
          return "loaded";
        };
    Callers.run(
        CALLERS_EACH,
        caller -> {
          if (callers.incrementAndGet() == CALLERS_EACH) {
            cache.set(self, "all calling");
          }
          assertThat(cache.get("hot", loader)).isEqualTo("loaded");
        });
    return loads.get();
  }

  private static Cache<String> cache(CacheService service) {
    return service.cache("processes", String.class, Lifetime.of(ofMinutes(5)));
  }
}
