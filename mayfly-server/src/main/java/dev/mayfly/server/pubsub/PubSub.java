package dev.mayfly.server.pubsub;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.RespWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who subscribes to what. Publishers share a lock that changes to subscriptions exclude, so no
 * message is sent to a client after it has been told that it is unsubscribed. Thread-safe.
 */
public final class PubSub {
  private final StampedLock lock = new StampedLock();
  private final Map<Topic, Map<Slice, Set<Session>>> subscribers = new EnumMap<>(Topic.class);
  private final Patterns patterns = new Patterns();
  private volatile int subscriptions;

  /** Whether anybody could get a message. */
  public boolean hasSubscribers() {
    return subscriptions > 0;
  }

  /** Returns how many subscriptions got the message. */
  public int publish(Topic topic, Slice channel, Slice message) {
    if (!hasSubscribers()) {
      return 0;
    }
    long stamp = lock.readLock();
    try {
      int count = deliver(of(topic).get(channel), topic, null, channel, message);
      if (topic == Topic.CHANNEL && !of(Topic.PATTERN).isEmpty()) {
        for (Slice pattern : patterns.matching(channel)) {
          count +=
              deliver(of(Topic.PATTERN).get(pattern), Topic.PATTERN, pattern, channel, message);
        }
      }
      return count;
    } finally {
      lock.unlockRead(stamp);
    }
  }

  PubSub() {
    for (Topic topic : Topic.values()) {
      subscribers.put(topic, new HashMap<>());
    }
  }

  /** The name must be the caller's to give away. */
  void subscribe(Topic topic, Slice name, Session session) {
    long stamp = lock.writeLock();
    try {
      if (topic == Topic.PATTERN && !of(topic).containsKey(name)) {
        patterns.add(name);
      }
      of(topic).computeIfAbsent(name, unused -> new LinkedHashSet<>()).add(session);
      count(1);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  void unsubscribe(Topic topic, Slice name, Session session) {
    long stamp = lock.writeLock();
    try {
      of(topic)
          .computeIfPresent(
              name, (unused, all) -> all.remove(session) && all.isEmpty() ? null : all);
      if (topic == Topic.PATTERN && !of(topic).containsKey(name)) {
        patterns.remove(name);
      }
      count(-1);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  /** The names that have subscribers. */
  List<Slice> names(Topic topic) {
    return reading(() -> new ArrayList<>(of(topic).keySet()));
  }

  int nameCount(Topic topic) {
    return reading(() -> of(topic).size());
  }

  int subscriberCount(Topic topic, Slice name) {
    return reading(() -> of(topic).getOrDefault(name, Set.of()).size());
  }

  private void count(int change) {
    int total = subscriptions + change;
    subscriptions = total;
  }

  private Map<Slice, Set<Session>> of(Topic topic) {
    return requireNonNull(subscribers.get(topic));
  }

  private <T> T reading(Supplier<T> read) {
    long stamp = lock.readLock();
    try {
      return read.get();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  private static int deliver(
      @Nullable Set<Session> sessions,
      Topic topic,
      @Nullable Slice pattern,
      Slice channel,
      Slice message) {
    if (sessions == null) {
      return 0;
    }
    byte[][] frames = new byte[2][];
    for (Session session : sessions) {
      if (session.isKilled()) {
        continue;
      }
      int protocol = session.resp3 ? 1 : 0;
      if (frames[protocol] == null) {
        frames[protocol] =
            RespWriter.encode(
                protocol == 1,
                frame -> {
                  frame.push(pattern == null ? 3 : 4);
                  frame.bulk(topic.message);
                  if (pattern != null) {
                    frame.bulk(pattern);
                  }
                  frame.bulk(channel);
                  frame.bulk(message);
                });
      }
      session.send(frames[protocol]);
    }
    return sessions.size();
  }

  /** What a session subscribes to. Any thread may ask. */
  public static List<Slice> subscriptionsOf(Session session, Topic topic) {
    Subscriptions subscriptions = session.attachment(Subscriptions.class);
    return subscriptions == null ? List.of() : subscriptions.names(topic);
  }
}
