package dev.mayfly.cache;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TrackingArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.StringCodec;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps a local tier right, with one {@code CLIENT TRACKING BCAST} connection to each primary. The
 * tier runs only while all of them are open and answer their pings.
 */
final class Tracker {
  private static final long CHECK_MILLIS = 500;

  private final Link link;
  private final LocalTier tier;
  private final String keyPrefix;
  private final String tagPrefix;
  private final Meters meters;
  private final AtomicBoolean checking = new AtomicBoolean();
  private volatile boolean stopped;
  private volatile Session session = new Session(Set.of());

  Tracker(Link link, LocalTier tier, String keyPrefix, String tagPrefix, Meters meters) {
    this.link = link;
    this.tier = tier;
    this.keyPrefix = keyPrefix;
    this.tagPrefix = tagPrefix;
    this.meters = meters;
  }

  void start() {
    link.repeat(CHECK_MILLIS, this::check);
  }

  void stop() {
    stopped = true;
    session.end();
  }

  private void check() {
    if (!stopped && checking.compareAndSet(false, true)) {
      Futures.onEnd(
          link.primaries().thenCompose(this::follow),
          failure -> {
            if (failure != null) {
              session.end();
              meters.record(Meters.Fault.TRACKING, failure);
            }
            checking.set(false);
          });
    }
  }

  private CompletableFuture<?> follow(List<RedisURI> primaries) {
    Set<RedisURI> nodes = Set.copyOf(primaries);
    if (session.covers(nodes)) {
      return Futures.each(
          session.connections, connection -> connection.async().ping().toCompletableFuture());
    }
    session.end();
    Session next = new Session(nodes);
    session = next;
    return Futures.each(primaries, node -> link.connectOnce(node).thenCompose(next::track))
        .thenRun(next::begin);
  }

  private void hear(PushMessage message) {
    if (!message.getType().equals("invalidate")) {
      return;
    }
    if (!(message.getContent(StringCodec.UTF8::decodeKey).get(1) instanceof List<?> names)) {
      tier.clear(); // The server was flushed.
      return;
    }
    for (Object each : names) {
      String name = (String) each;
      if (name.startsWith(tagPrefix)) {
        tier.dropStamp(name.substring(tagPrefix.length()));
      } else {
        tier.drop(name.substring(keyPrefix.length()));
      }
    }
  }

  /** The connections to one set of primaries. The loss of any of them ends it. */
  private final class Session implements RedisConnectionStateListener {
    private final Set<RedisURI> nodes;
    private final List<StatefulRedisConnection<String, String>> connections =
        new CopyOnWriteArrayList<>();
    private boolean ended;

    Session(Set<RedisURI> nodes) {
      this.nodes = nodes;
    }

    synchronized boolean covers(Set<RedisURI> primaries) {
      return !ended && nodes.equals(primaries);
    }

    CompletionStage<String> track(StatefulRedisConnection<String, String> connection) {
      connections.add(connection);
      connection.addListener(this);
      connection.addListener(Tracker.this::hear);
      return connection
          .async()
          .clientTracking(TrackingArgs.Builder.enabled().bcast().prefixes(keyPrefix, tagPrefix));
    }

    synchronized void begin() {
      if (!ended && !stopped) {
        tier.start();
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a connection to close.
    void end() {
      synchronized (this) {
        if (!ended) {
          tier.stop();
        }
        ended = true;
      }
      for (var connection : List.copyOf(connections)) {
        if (connections.remove(connection)) {
          connection.closeAsync();
        }
      }
    }

    @Override
    public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
      end();
    }
  }
}
