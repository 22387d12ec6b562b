package dev.mayfly.server.blocking;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The line of every key that has waiters, and their counts. Thread-safe. */
final class Lines {
  final AtomicInteger waitersWithTimeout = new AtomicInteger();
  private final List<Map<Slice, Line>> byDatabase = new ArrayList<>();

  Lines(int databases) {
    for (int database = 0; database < databases; database++) {
      byDatabase.add(new ConcurrentHashMap<>());
    }
  }

  @Nullable Line of(Key key) {
    Map<Slice, Line> lines = byDatabase.get(key.database());
    return lines.isEmpty() ? null : lines.get(key.name());
  }

  /** The lines of a database, or of {@link Changes#ALL_DATABASES}. */
  List<Line> in(int database) {
    return database == Changes.ALL_DATABASES
        ? byDatabase.stream().flatMap(lines -> lines.values().stream()).toList()
        : List.copyOf(byDatabase.get(database).values());
  }

  /** Puts a waiter at the end of a key's line. The name must never change. */
  void join(Waiter waiter, int database, Slice name, List<Line.Place> places) {
    byDatabase
        .get(database)
        .compute(
            name,
            (_, existing) -> {
              Line line = existing != null ? existing : new Line(database, name);
              Line.Place place = line.join(waiter);
              if (place != null) {
                places.add(place);
              }
              return line;
            });
  }

  void leave(Line.Place place) {
    byDatabase
        .get(place.line.database)
        .computeIfPresent(place.line.name, (_, line) -> line.leave(place) ? null : line);
  }
}
