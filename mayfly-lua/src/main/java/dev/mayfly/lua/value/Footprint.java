package dev.mayfly.lua.value;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that some values keep alive, apart from their code. */
public final class Footprint {
  private static final int OBJECT_BYTES = 48;
  private static final int NUMBER_BYTES = 16;

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final ArrayDeque<Object> unvisited = new ArrayDeque<>();
  private long bytesLeft;

  private Footprint(long limitBytes) {
    bytesLeft = limitBytes;
  }

  /** The work is bounded by the limit. No script may be running. */
  public static boolean exceeds(Collection<?> roots, long limitBytes) {
    Footprint footprint = new Footprint(limitBytes);
    roots.forEach(footprint::add);
    while (footprint.bytesLeft >= 0 && !footprint.unvisited.isEmpty()) {
      footprint.visit(footprint.unvisited.remove());
    }
    return footprint.bytesLeft < 0;
  }

  private void add(@Nullable Object value) {
    if (value instanceof Double) {
      bytesLeft -= NUMBER_BYTES;
    } else if (value != null && bytesLeft >= 0 && seen.add(value)) {
      bytesLeft -= OBJECT_BYTES;
      unvisited.add(value);
    }
  }

  private void visit(Object value) {
    switch (value) {
      case LuaString text -> bytesLeft -= text.length();
      case Holder holder -> holder.forEachHeld(this::add);
      case Object[] values -> {
        bytesLeft -= (long) values.length * Integer.BYTES;
        for (Object each : values) {
          add(each);
        }
      }
      default -> {}
    }
  }
}
