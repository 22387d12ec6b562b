package dev.mayfly.server.replication;

import static dev.mayfly.server.replication.ReplicationSettings.MIN_REPLICAS_MAX_LAG;
import static dev.mayfly.server.replication.ReplicationSettings.REPL_BACKLOG_SIZE;
import static dev.mayfly.server.replication.ReplicationSettings.REPL_TIMEOUT;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.OutputLimits;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Hooks;
import dev.mayfly.server.journal.EffectStream;
import dev.mayfly.server.replication.Replica.State;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The replicas of this server, and the backlog that they read. Thread-safe. */
final class Replicas {
  private static final byte[] PING = EffectStream.request("PING");
  private static final byte[] GETACK = EffectStream.request("REPLCONF", "GETACK", "*");

  final Backlog backlog = new Backlog(this::oldestNeeded, this::wakeAll);
  private final Hooks<Replica> replicas = new Hooks<>(new Replica[0]);
  private final Config config;

  Replicas(Config config) {
    this.config = config;
  }

  void set(Replica replica, boolean present) {
    replicas.set(replica, present);
    if (present && replica.session.isKilled()) { // it may have been released already
      replicas.set(replica, false);
    }
  }

  List<Replica> all() {
    return Arrays.stream(replicas.all()).filter(replica -> !replica.session.isKilled()).toList();
  }

  List<Replica> in(State state) {
    return all().stream().filter(replica -> replica.state == state).toList();
  }

  int countOnline(Predicate<Replica> test) {
    int count = 0;
    for (Replica replica : replicas.all()) {
      boolean answers =
          replica.state == State.ONLINE && !replica.silent && !replica.session.isKilled();
      count += answers && test.test(replica) ? 1 : 0;
    }
    return count;
  }

  int countGood() {
    int maxLagSeconds = config.get(MIN_REPLICAS_MAX_LAG);
    return countOnline(replica -> replica.lagSeconds() <= maxLagSeconds);
  }

  /** They come back by themselves, and so learn of a new ID or a new keyspace. */
  void disconnectAll() {
    all().forEach(replica -> replica.session.kill());
  }

  void ping() {
    send(PING);
  }

  void requestAcknowledgements() {
    send(GETACK);
  }

  /** To be called once a second. */
  void checkHealth() {
    OutputLimits.Limit limit = config.get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT).replica();
    for (Replica replica : all()) {
      replica.noticeActivity();
      boolean isBehind = exceeds(backlog.end() - replica.cursor, limit.softBytes());
      replica.overSoftLimitSeconds = isBehind ? replica.overSoftLimitSeconds + 1 : 0;
      boolean shouldAnswer =
          replica.state == State.RECEIVING || (replica.state == State.ONLINE && !replica.silent);
      if (replica.overSoftLimitSeconds > limit.softSeconds()) {
        replica.drop("it has long been behind by more than client-output-buffer-limit allows");
      } else if (shouldAnswer && replica.lagSeconds() > config.get(REPL_TIMEOUT)) {
        replica.drop("it has been silent for longer than repl-timeout");
      }
      replica.keepAlive();
    }
  }

  private void send(byte[] request) {
    if (replicas.all().length > 0) {
      backlog.addOwn(request);
    }
  }

  private void wakeAll() {
    for (Replica replica : replicas.all()) {
      replica.wake();
    }
  }

  private long oldestNeeded(long end) {
    long hardBytes = config.get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT).replica().hardBytes();
    long oldest = end - config.get(REPL_BACKLOG_SIZE);
    for (Replica replica : replicas.all()) {
      if (exceeds(end - replica.cursor, hardBytes)) {
        replica.drop("it is behind by more than client-output-buffer-limit allows");
      }
      oldest = replica.session.isKilled() ? oldest : Math.min(oldest, replica.cursor);
    }
    return oldest;
  }

  /** What the backlog holds anyway counts against no limit. */
  private boolean exceeds(long bytesBehind, long limit) {
    return limit != 0 && bytesBehind > Math.max(limit, config.get(REPL_BACKLOG_SIZE));
  }
}
