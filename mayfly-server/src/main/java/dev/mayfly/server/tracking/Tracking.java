package dev.mayfly.server.tracking;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.HeapShares;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.ChangeListener;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.core.Session;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Who has read which key, whatever its database. A read is noted under the key's lock, so no change
 * can slip between the two. It listens only while some client tracks.
 */
final class Tracking implements ChangeListener {
  private record Audience(Tracker tracker, Slice prefix) {}

  /**
   * What one command has changed for broadcast clients, to be sent as one message for each prefix.
   */
  private static final Local<Map<Audience, Set<Slice>>> UNSENT =
      new Local<>(dispatcher -> new LinkedHashMap<>());

  private static final long HEAP_BYTES_PER_KEY = 160;
  private static final long HEAP_BYTES_PER_READER = 8;

  private final Core core;
  private final AtomicLong tableBytes = new AtomicLong();
  private final Set<Tracker> trackers = ConcurrentHashMap.newKeySet();
  private final Set<Tracker> broadcasters = ConcurrentHashMap.newKeySet();
  private final Map<Slice, List<Tracker>> readers = new ConcurrentHashMap<>();
  private final Consumer<Call> afterCall = this::noteReads;

  /** Goes round the table, so that shedding does not walk again over what it has emptied. */
  private Iterator<Slice> nextToShed = readers.keySet().iterator();

  Tracking(Core core) {
    this.core = core;
    core.config().watch(TrackingSettings.TRACKING_TABLE_MAX_KEYS, this::shedDownTo);
    core.info().add("Clients", (call, fields) -> fields.put("tracking_clients", trackers.size()));
    core.info().add("Stats", (call, fields) -> fillInfo(fields));
  }

  synchronized void add(Tracker tracker) {
    trackers.add(tracker);
    if (tracker.mode == Tracker.Mode.BCAST) {
      broadcasters.add(tracker);
    }
    listenIfNeeded();
  }

  synchronized void remove(Tracker tracker) {
    trackers.remove(tracker);
    broadcasters.remove(tracker);
    listenIfNeeded();
  }

  @Override
  public void changed(Dispatcher by, Key key, Event event) {
    // Nobody caused a key's death, so NOLOOP does not hide it.
    Session author =
        event.equals(Event.EXPIRED) || event.equals(Event.EVICTED) ? null : clientOf(by.running());
    invalidate(key.name(), author);
    if (!broadcasters.isEmpty()) {
      broadcast(by, key.name(), author);
    }
  }

  @Override
  public void flushing(Dispatcher by, int database) {
    readers.keySet().forEach(this::forget);
    trackers.forEach(tracker -> tracker.invalidate(null));
  }

  @Override
  public void swapping(Dispatcher by, int first, int second) {
    flushing(by, first);
  }

  private void listenIfNeeded() {
    core.changeListeners.set(this, !trackers.isEmpty());
    core.afterCall.set(afterCall, !trackers.isEmpty());
    if (trackers.isEmpty()) {
      readers.keySet().forEach(this::forget);
    }
  }

  private void noteReads(Call call) {
    Session client = clientOf(call);
    Tracker tracker = client == null ? null : client.attachment(Tracker.class);
    if (tracker == null) {
      return;
    }
    if (call.command().has(Flag.READONLY)
        && call.command().group() != Group.SCRIPTING
        && tracker.remembersReads()) {
      call.command().keysOf(call.args()).forEach(name -> noteRead(name, tracker));
      shedDownTo(core.config().get(TrackingSettings.TRACKING_TABLE_MAX_KEYS));
    }
    if (call.parent() == null
        && call.session().transaction == null
        && !call.command().name().startsWith("client|")) {
      tracker.excepted = false;
    }
  }

  private void noteRead(Slice name, Tracker tracker) {
    if (!readers.getOrDefault(name, List.of()).contains(tracker)) {
      readers.compute(
          name.copy(),
          (_, had) -> {
            List<Tracker> all = new ArrayList<>(had == null ? List.of() : had);
            all.removeIf(Tracker::hasEnded);
            all.add(tracker);
            tableBytes.addAndGet(heapBytes(name, all) - (had == null ? 0 : heapBytes(name, had)));
            return List.copyOf(all);
          });
    }
  }

  /** Returns those who had read the key. */
  private List<Tracker> forget(Slice name) {
    List<Tracker> had = readers.remove(name);
    if (had == null) {
      return List.of();
    }
    tableBytes.addAndGet(-heapBytes(name, had));
    return had;
  }

  private static long heapBytes(Slice name, List<Tracker> itsReaders) {
    return HEAP_BYTES_PER_KEY + name.length() + itsReaders.size() * HEAP_BYTES_PER_READER;
  }

  private void invalidate(Slice name, @Nullable Session author) {
    for (Tracker tracker : forget(name)) {
      if (hears(tracker, author)) {
        tracker.invalidate(List.of(name));
      }
    }
  }

  private void broadcast(Dispatcher by, Slice name, @Nullable Session author) {
    Map<Audience, Set<Slice>> unsent = by.local(UNSENT);
    for (Tracker tracker : broadcasters) {
      for (Slice prefix : tracker.prefixes) {
        if (name.startsWith(prefix) && hears(tracker, author)) {
          if (unsent.isEmpty()) {
            by.afterUnlock(
                () -> {
                  unsent.forEach((audience, names) -> audience.tracker.invalidate(names));
                  unsent.clear();
                });
          }
          unsent
              .computeIfAbsent(new Audience(tracker, prefix), unused -> new LinkedHashSet<>())
              .add(name.copy());
        }
      }
    }
  }

  private void shedDownTo(long maxKeys) {
    while ((maxKeys != 0 && readers.size() > maxKeys)
        || tableBytes.get() > HeapShares.TRACKING_TABLE_BYTES) {
      synchronized (this) {
        if (nextToShed.hasNext()) {
          invalidate(nextToShed.next(), null);
        } else {
          nextToShed = readers.keySet().iterator();
        }
      }
    }
  }

  private void fillInfo(Map<String, Object> fields) {
    fields.put("tracking_total_keys", readers.size());
    fields.put("tracking_total_items", readers.values().stream().mapToLong(List::size).sum());
    fields.put(
        "tracking_total_prefixes",
        broadcasters.stream().flatMap(tracker -> tracker.prefixes.stream()).distinct().count());
  }

  private static boolean hears(Tracker tracker, @Nullable Session author) {
    return !(tracker.noLoop && tracker.session.equals(author));
  }

  /** The client behind a call, which for a script's call is not that call's own session. */
  private static @Nullable Session clientOf(@Nullable Call call) {
    Session client = null;
    for (Call outer = call; outer != null; outer = outer.parent()) {
      client = outer.session();
    }
    return client;
  }
}
