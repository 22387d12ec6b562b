package dev.mayfly.server.scripting;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.HeapShares;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiled EVAL scripts, by digest and by source, so that EVAL of a known script needs no SHA-1.
 *
 * <p>Scripts from EVAL and from SCRIPT LOAD are kept apart, so that an application that builds a
 * new script for each request cannot push out the loaded ones. Each part drops its least recently
 * used script when it is full.
 */
final class ScriptCache {
  private static final int MAX_EVALUATED = 500;
  private static final long MAX_EVALUATED_BYTES = HeapShares.luaSourceBytes(8 << 20);
  private static final long MAX_LOADED_BYTES = HeapShares.luaSourceBytes(32 << 20);

  /** Even an empty script takes the heap of some dozens of bytes of source. */
  private static final int MAX_LOADED = (int) Math.min(100_000, MAX_LOADED_BYTES / 64);

  record Entry(Slice digest, Slice source, Script script) {}

  private final Shelf evaluated = new Shelf(MAX_EVALUATED, MAX_EVALUATED_BYTES);
  private final Shelf loaded = new Shelf(MAX_LOADED, MAX_LOADED_BYTES);
  private final Map<Slice, Slice> digestsBySource = new HashMap<>();
  private final Function<byte[], Script> compiler;
  private final LongAdder evictions;

  ScriptCache(Function<byte[], Script> compiler, LongAdder evictions) {
    this.compiler = compiler;
    this.evictions = evictions;
  }

  /** The script with this digest, in either letter case. */
  @Nullable Entry find(Slice digest) {
    Entry entry = findExactly(digest);
    return entry != null || digest.length() != Sha1.HEX_DIGITS
        ? entry
        : findExactly(Slice.of(digest.toString().toLowerCase(Locale.ROOT)));
  }

  /** The script of an EVAL, which is compiled if it is new. */
  Entry evaluate(Slice source) {
    Entry known = findBySource(source);
    return known != null ? known : evaluated.add(compile(source));
  }

  Entry load(Slice source) {
    Entry known = findBySource(source);
    if (known == null) {
      return loaded.add(compile(source));
    }
    return evaluated.remove(known) ? loaded.add(known) : known;
  }

  void clear() {
    evaluated.clear();
    loaded.clear();
  }

  int size() {
    return digestsBySource.size();
  }

  long sourceBytes() {
    return evaluated.bytes + loaded.bytes;
  }

  private @Nullable Entry findExactly(Slice digest) {
    Entry entry = loaded.entries.get(digest);
    return entry != null ? entry : evaluated.entries.get(digest);
  }

  private @Nullable Entry findBySource(Slice source) {
    Slice digest = digestsBySource.get(source);
    return digest == null ? null : findExactly(digest);
  }

  private Entry compile(Slice source) {
    byte[] bytes = source.toArray();
    Script script = compiler.apply(bytes);
    return new Entry(Slice.of(Sha1.hex(bytes)), Slice.of(bytes), script);
  }

  private final class Shelf {
    private final LinkedHashMap<Slice, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final int maxCount;
    private final long maxBytes;
    private long bytes;

    Shelf(int maxCount, long maxBytes) {
      this.maxCount = maxCount;
      this.maxBytes = maxBytes;
    }

    Entry add(Entry entry) {
      entries.put(entry.digest, entry);
      digestsBySource.put(entry.source, entry.digest);
      bytes += entry.source.length();
      while (entries.size() > maxCount || bytes > maxBytes) {
        remove(entries.firstEntry().getValue());
        evictions.increment();
      }
      return entry;
    }

    boolean remove(Entry entry) {
      boolean held = entries.remove(entry.digest) != null;
      if (held) {
        digestsBySource.remove(entry.source);
        bytes -= entry.source.length();
      }
      return held;
    }

    void clear() {
      List.copyOf(entries.values()).forEach(this::remove);
    }
  }
}
