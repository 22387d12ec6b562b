package dev.mayfly.server.transactions;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.ChangeListener;
import dev.mayfly.server.core.Changes;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Transaction;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Who watches which key. It listens for changes only once somebody has used WATCH. */
final class Watches implements ChangeListener {
  /** A place, its entries in three sets, and a set of watchers. */
  private static final long HEAP_BYTES_PER_PLACE = 360;

  private record Place(int database, Slice name) {}

  /** One session's watch. */
  private final class Watch implements Transaction.Watch {
    private final Set<Place> places = new HashSet<>();
    private final Set<Place> existed = new HashSet<>();
    private final Session session;
    private long shards;
    private volatile boolean touched;

    Watch(Session session) {
      this.session = session;
    }

    @Override
    public long shards() {
      return shards;
    }

    @Override
    public boolean isIntact(Call call) {
      for (Place place : existed) {
        if (!call.open(0, place.database, place.name, Intent.INSPECT).exists()) {
          return false; // it has died, whether or not it has been reclaimed yet
        }
      }
      return !touched;
    }

    @Override
    public void release() {
      for (Place place : places) {
        session.hold(-HEAP_BYTES_PER_PLACE - place.name.length());
        watchers.computeIfPresent(
            place, (unused, all) -> all.remove(this) && all.isEmpty() ? null : all);
      }
    }

    @Override
    public void describe(Map<String, Object> fields, StringBuilder flags) {
      fields.put("watch", places.size());
      flags.append(touched ? "d" : "");
    }
  }

  private final Core core;
  private final Map<Place, Set<Watch>> watchers = new ConcurrentHashMap<>();
  private volatile boolean listening;

  Watches(Core core) {
    this.core = core;
  }

  int watchedKeys() {
    return watchers.size();
  }

  void watch(Call call, int index) {
    if (!listening) {
      core.changeListeners.add(this);
      listening = true;
    }
    Key key = call.open(index, Intent.INSPECT);
    Watch watch =
        (Watch) call.session().attach(Transaction.Watch.class, () -> new Watch(call.session()));
    Place place = new Place(key.database(), key.name().copy());
    if (watch.places.add(place)) {
      watch.session.hold(HEAP_BYTES_PER_PLACE + place.name.length());
      watch.shards |= core.store().shardBit(place.name);
      if (key.exists()) {
        watch.existed.add(place);
      }
      watchers.compute(
          place,
          (unused, had) -> {
            Set<Watch> all = had == null ? ConcurrentHashMap.newKeySet(1) : had;
            all.add(watch);
            return all;
          });
    }
  }

  @Override
  public void changed(Dispatcher by, Key key, Event event) {
    if (!watchers.isEmpty()) {
      touch(watchers.getOrDefault(new Place(key.database(), key.name()), Set.of()));
    }
  }

  @Override
  public void flushing(Dispatcher by, int database) {
    watchers.forEach(
        (place, all) -> {
          if ((database == Changes.ALL_DATABASES || place.database == database)
              && exists(by, place.database, place.name)) {
            touch(all);
          }
        });
  }

  @Override
  public void swapping(Dispatcher by, int first, int second) {
    watchers.forEach(
        (place, all) -> {
          if ((place.database == first || place.database == second)
              && (exists(by, first, place.name) || exists(by, second, place.name))) {
            touch(all);
          }
        });
  }

  private static boolean exists(Dispatcher by, int database, Slice name) {
    return by.accessor().open(by.accessor().newKey(), database, name, Intent.INSPECT).exists();
  }

  private static void touch(Set<Watch> watches) {
    for (Watch watch : watches) {
      watch.touched = true;
    }
  }
}
