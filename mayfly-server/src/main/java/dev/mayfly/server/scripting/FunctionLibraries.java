package dev.mayfly.server.scripting;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.lua.value.Footprint;
import dev.mayfly.server.config.HeapShares;
import dev.mayfly.server.core.CommandError;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The loaded function libraries. They are data: snapshots hold them and replicas receive them.
 *
 * <p>A change needs every shard's lock, and replaces one immutable state. So a failed change leaves
 * nothing behind, and any thread may read.
 */
public final class FunctionLibraries {
  private static final long MAX_TOTAL_BYTES = HeapShares.luaSourceBytes(64 << 20);

  private static final String TOO_MUCH_STATE =
      "OOM the variables of libraries take more than an eighth of the Java heap";

  /** What to do about the libraries that are there when others arrive. */
  public enum Policy {
    /** Keep them, and refuse one of the same name. */
    APPEND,
    /** Keep those whose names do not arrive. */
    REPLACE,
    /** Keep none. */
    FLUSH
  }

  /**
   * Function names ignore case, so each is listed in lower case and, for speed, as it is spelled.
   */
  private record State(Map<String, Library> libraries, Map<Slice, Script> functions) {}

  private final Supplier<Sandbox> sandbox;
  private final HeapGrowth heap = new HeapGrowth(HeapShares.LIBRARY_STATE_BYTES / 2);
  private volatile State state = new State(Map.of(), Map.of());

  FunctionLibraries(Supplier<Sandbox> sandbox) {
    this.sandbox = sandbox;
  }

  /** Each library's source, which must not be changed. */
  public List<byte[]> sources() {
    return all().stream().map(Library::source).toList();
  }

  /**
   * Loads all of {@code sources} or none.
   *
   * @throws CommandError saying what is wrong with one
   */
  public void restore(List<byte[]> sources, Policy policy) {
    Map<String, Library> libraries =
        new LinkedHashMap<>(policy == Policy.FLUSH ? Map.of() : state.libraries);
    for (byte[] source : sources) {
      LibraryLoader loader = new LibraryLoader(source);
      if (libraries.remove(loader.name()) != null && policy != Policy.REPLACE) {
        throw CommandError.of("Library " + loader.name() + " already exists");
      }
      libraries.put(loader.name(), loader.load(sandbox.get()));
      if (keepTooMuch(libraries.values())) {
        throw new CommandError(TOO_MUCH_STATE);
      }
    }
    publish(libraries);
  }

  public void flush() {
    publish(Map.of());
  }

  /** Returns the library's name. */
  String load(byte[] source, boolean replaces) {
    String name = new LibraryLoader(source).name();
    if (!replaces && state.libraries.containsKey(name)) {
      throw CommandError.of("Library '" + name + "' already exists");
    }
    restore(List.of(source), Policy.REPLACE);
    return name;
  }

  void delete(String name) {
    Map<String, Library> libraries = new LinkedHashMap<>(state.libraries);
    if (libraries.remove(name) == null) {
      throw CommandError.of("Library not found");
    }
    publish(libraries);
  }

  /** To be called before a function runs. Each call has a limit, but what calls leave adds up. */
  void limitState() {
    if (heap.tookAStep() && keepTooMuch(all())) {
      restore(sources(), Policy.FLUSH);
      throw new CommandError(TOO_MUCH_STATE + ", and have been reset");
    }
  }

  Collection<Library> all() {
    return state.libraries.values();
  }

  @Nullable Script find(Slice name) {
    Map<Slice, Script> functions = state.functions;
    Script script = functions.get(name);
    return script != null ? script : functions.get(lowerCase(name.toString()));
  }

  int functionCount() {
    return all().stream().mapToInt(library -> library.functions().size()).sum();
  }

  long sourceBytes() {
    return sourceBytes(all());
  }

  private void publish(Map<String, Library> libraries) {
    if (sourceBytes(libraries.values()) > MAX_TOTAL_BYTES) {
      throw CommandError.of("Libraries may have at most " + MAX_TOTAL_BYTES + " bytes in all");
    }
    Map<Slice, Script> functions = new HashMap<>();
    for (Library library : libraries.values()) {
      for (Library.Member member : library.functions()) {
        Script script = member.script();
        if (functions.put(lowerCase(script.name()), script) != null) {
          throw CommandError.of("Function " + script.name() + " already exists");
        }
        functions.put(Slice.of(script.name()), script);
      }
    }
    state = new State(libraries, functions);
  }

  private static long sourceBytes(Collection<Library> libraries) {
    return libraries.stream().mapToLong(library -> library.source().length).sum();
  }

  private static boolean keepTooMuch(Collection<Library> libraries) {
    return Footprint.exceeds(
        libraries.stream()
            .flatMap(library -> library.functions().stream())
            .map(member -> member.script().body())
            .toList(),
        HeapShares.LIBRARY_STATE_BYTES);
  }

  private static Slice lowerCase(String name) {
    return Slice.of(name.toLowerCase(Locale.ROOT));
  }
}
