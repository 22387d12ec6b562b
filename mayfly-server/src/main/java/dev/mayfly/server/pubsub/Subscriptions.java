package dev.mayfly.server.pubsub;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Session;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One session's subscriptions. Other threads may ask for the names. */
final class Subscriptions implements Session.Attachment {
  /** The name's slice, its entries here and in {@link PubSub}, and a set of subscribers there. */
  private static final long HEAP_BYTES_PER_NAME = 360;

  private final PubSub pubSub;
  private final Session session;
  private final Set<Slice> channels = new LinkedHashSet<>();
  private final Set<Slice> patterns = new LinkedHashSet<>();
  private final Set<Slice> shardChannels = new LinkedHashSet<>();

  Subscriptions(PubSub pubSub, Session session) {
    this.pubSub = pubSub;
    this.session = session;
  }

  synchronized void add(Topic topic, Slice name) {
    Slice kept = name.copy();
    if (of(topic).add(kept)) {
      session.subscribed = true;
      pubSub.subscribe(topic, kept, session);
      session.hold(HEAP_BYTES_PER_NAME + name.length());
    }
  }

  synchronized void remove(Topic topic, Slice name) {
    if (of(topic).remove(name)) {
      pubSub.unsubscribe(topic, name, session);
      session.hold(-HEAP_BYTES_PER_NAME - name.length());
      session.subscribed = count(Topic.CHANNEL) + count(Topic.SHARD_CHANNEL) > 0;
    }
  }

  synchronized List<Slice> names(Topic topic) {
    return List.copyOf(of(topic));
  }

  /** The count that a confirmation gives: channels and patterns together, shard channels apart. */
  int count(Topic topic) {
    return topic == Topic.SHARD_CHANNEL ? shardChannels.size() : channels.size() + patterns.size();
  }

  @Override
  public void release() {
    for (Topic topic : Topic.values()) {
      names(topic).forEach(name -> remove(topic, name));
    }
  }

  @Override
  public void describe(Map<String, Object> fields, StringBuilder flags) {
    fields.put("sub", channels.size());
    fields.put("psub", patterns.size());
    fields.put("ssub", shardChannels.size());
  }

  private Set<Slice> of(Topic topic) {
    return switch (topic) {
      case CHANNEL -> channels;
      case PATTERN -> patterns;
      case SHARD_CHANNEL -> shardChannels;
    };
  }
}
