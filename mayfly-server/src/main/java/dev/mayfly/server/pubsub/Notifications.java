package dev.mayfly.server.pubsub;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.KeyspaceEvents;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.ChangeListener;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Event;

/**
 * Publishes what happens to keys, under their locks, so that events come in the order of changes.
 */
final class Notifications implements ChangeListener {
  private final Core core;
  private final PubSub pubSub;

  Notifications(Core core, PubSub pubSub) {
    this.core = core;
    this.pubSub = pubSub;
  }

  void followSettings() {
    core.config()
        .watch(
            Settings.NOTIFY_KEYSPACE_EVENTS,
            events -> core.changeListeners.set(this, events.has('K') || events.has('E')));
  }

  @Override
  public void changed(Dispatcher by, Key key, Event event) {
    if (!event.name().isEmpty()) {
      noticed(by, key, event);
    }
  }

  @Override
  public void noticed(Dispatcher by, Key key, Event event) {
    KeyspaceEvents events = core.config().get(Settings.NOTIFY_KEYSPACE_EVENTS);
    if (!events.has(event.letter()) || !pubSub.hasSubscribers()) {
      return;
    }
    if (events.has('K')) {
      pubSub.publish(
          Topic.CHANNEL,
          Slice.of("__keyspace@" + key.database() + "__:" + key.name()),
          Slice.of(event.name()));
    }
    if (events.has('E')) {
      pubSub.publish(
          Topic.CHANNEL,
          Slice.of("__keyevent@" + key.database() + "__:" + event.name()),
          key.name());
    }
  }
}
