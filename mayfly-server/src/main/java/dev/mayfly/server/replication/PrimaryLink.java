package dev.mayfly.server.replication;

import static dev.mayfly.server.replication.ReplicationSettings.PRIMARYAUTH;
import static dev.mayfly.server.replication.ReplicationSettings.PRIMARYUSER;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICA_ANNOUNCE_IP;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICA_ANNOUNCE_PORT;
import static dev.mayfly.server.replication.ReplicationSettings.REPL_TIMEOUT;

import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.rdb.DamagedDataException;
import dev.mayfly.server.replication.ReplicationSettings.Address;
import dev.mayfly.server.tls.Tls;
import dev.mayfly.server.tls.TlsSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replica's thread: it connects to the primary, catches up and follows, again and again. */
final class PrimaryLink {
  /** ROLE shows these names in lower case. */
  enum State {
    CONNECT,
    CONNECTING,
    SYNC,
    CONNECTED
  }

  private static final Logger LOG = LoggerFactory.getLogger(PrimaryLink.class);
  private static final long RETRY_MILLIS = 500;

  /** Each attempt costs the primary a snapshot, and the next is likely to be no better. */
  private static final long RETRY_AFTER_DAMAGE_MILLIS = 30_000;

  final Address address;

  /** Whether the primary accepted the first PSYNC. */
  final CompletableFuture<Boolean> firstAnswer = new CompletableFuture<>();

  private final Core core;
  private final Follower follower;
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private boolean promotes;
  private String lastProblem = "";
  private volatile @Nullable Socket socket;
  private volatile State state = State.CONNECT;
  private volatile @Nullable Long downSinceNanos;

  /** With {@code promotes}, the other server is a replica that is told to become the primary. */
  PrimaryLink(Core core, Follower follower, Address address, boolean promotes) {
    this.core = core;
    this.follower = follower;
    this.address = address;
    this.promotes = promotes;
  }

  void start() {
    Thread.ofPlatform().name("mayfly-replica").daemon().start(this::run);
  }

  /** Returns once nothing more of the primary's can take effect. */
  void stop() {
    stopped.complete(true);
    Draft.discard(socket);
    ended.join();
  }

  State state() {
    return state;
  }

  /** -1 if it has never been up. */
  long downSeconds() {
    Long since = downSinceNanos;
    return since == null ? -1 : TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - since);
  }

  private void run() {
    try {
      while (!stopped.isDone()) {
        long pauseMillis = attempt();
        firstAnswer.complete(false);
        promotes = false;
        stopped.copy().completeOnTimeout(false, pauseMillis, TimeUnit.MILLISECONDS).join();
      }
    } finally {
      ended.complete(true);
    }
  }

  /** Returns how long to wait before the next. */
  private long attempt() {
    state = State.CONNECTING;
    try (Socket opened = new Socket()) {
      socket = opened;
      if (!stopped.isDone()) {
        follow(opened);
      }
      return RETRY_MILLIS;
    } catch (IOException | RuntimeException e) {
      String problem = e.getMessage() == null ? e.toString() : e.getMessage();
      if (!stopped.isDone() && !problem.equals(lastProblem)) {
        LOG.warn("The link to primary {} is down: {}", address, problem);
      }
      lastProblem = problem;
      return e instanceof DamagedDataException ? RETRY_AFTER_DAMAGE_MILLIS : RETRY_MILLIS;
    } finally {
      if (state == State.CONNECTED) {
        downSinceNanos = System.nanoTime();
      }
      state = State.CONNECT;
    }
  }

  private int announcedPort(Config config) {
    if (config.get(REPLICA_ANNOUNCE_PORT) != 0) {
      return config.get(REPLICA_ANNOUNCE_PORT);
    }
    int tlsPort = config.get(TlsSettings.PORT);
    return config.get(TlsSettings.REPLICATION) && tlsPort != 0 ? tlsPort : core.port();
  }

  private void follow(Socket opened) throws IOException {
    Config config = core.config();
    Duration timeout = Duration.ofSeconds(config.get(REPL_TIMEOUT));
    opened.setTcpNoDelay(true);
    opened.connect(
        new InetSocketAddress(address.host(), address.port()),
        Math.clamp(timeout.toMillis(), 0, Integer.MAX_VALUE));
    RespClient primary =
        new RespClient(core.service(Tls.class).towardsPrimary(opened, address.host()));
    primary.setTimeout(timeout);
    Handshake handshake = new Handshake(primary);
    handshake.greet(
        config.get(PRIMARYUSER),
        config.get(PRIMARYAUTH),
        config.get(REPLICA_ANNOUNCE_IP),
        announcedPort(config));
    Handshake.Answer answer = follower.requestStream(handshake, promotes);
    firstAnswer.complete(true);
    if (answer.full()) {
      state = State.SYNC;
      follower.replaceKeyspace(handshake, primary, answer);
    }
    LOG.info("Following primary {} after a {} sync", address, answer.full() ? "full" : "partial");
    lastProblem = "";
    state = State.CONNECTED;
    follower.follow(primary);
  }
}
