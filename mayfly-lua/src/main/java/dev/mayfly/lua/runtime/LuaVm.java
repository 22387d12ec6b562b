package dev.mayfly.lua.runtime;

import dev.mayfly.lua.compiler.Chunk;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One Lua state: read-only globals, and the chunks loaded against them. It runs one script at a
 * time, on any thread, provided that the host orders those threads.
 */
public final class LuaVm {
  /** The globals through which a script could give a table a metatable. */
  private static final Set<String> METATABLE_SOURCES =
      Set.of("setmetatable", "_G", "load", "loadstring");

  final Budget budget;
  final Tiering tiering;
  final Interpreter interpreter = new Interpreter(this);
  final LuaTable globals = new LuaTable();
  final LuaTable stringMethods = new LuaTable();
  final LuaTable stringMetatable = new LuaTable().define("__index", stringMethods);
  final Set<LuaString> variables = new HashSet<>();

  /** Where the interpreter finds globals. */
  LuaTable environment = globals;

  @Nullable Coroutine coroutine;

  private final Map<String, LuaString> knownKeys = new HashMap<>();
  private final List<Runnable> afterRun = new ArrayList<>();

  public LuaVm(Budget budget, Tiering tiering) {
    this.budget = budget;
    this.tiering = tiering;
  }

  public Budget budget() {
    return budget;
  }

  /** The globals, which the host fills and then seals. */
  public LuaTable globals() {
    return globals;
  }

  /** The table in which strings find their methods. */
  public LuaTable stringMethods() {
    return stringMethods;
  }

  /** Declares a global that the host goes on defining after {@link #seal}, and returns its key. */
  public LuaString variable(String name) {
    LuaString key = LuaString.of(name);
    variables.add(key);
    globals.define(key, false);
    return key;
  }

  /** Makes all that scripts share read-only, which also lets compiled code take it as constant. */
  public void seal() {
    globals.freeze();
    stringMetatable.freeze();
    learnKeys(globals);
  }

  /**
   * Compiles a script, to which the host promises to pass no table with arithmetic metamethods.
   *
   * @throws LuaError for a syntax error
   */
  public LuaFunction load(byte[] source, String name) {
    Chunk chunk = Chunk.compile(source, name, knownKeys);
    return instantiate(chunk, Collections.disjoint(chunk.globals(), METATABLE_SOURCES));
  }

  /** Compiles source on behalf of a running script. */
  public LuaFunction loadDynamic(byte[] source, String name) {
    budget.reserve(source.length * Budget.BYTES_PER_SOURCE_BYTE);
    return instantiate(Chunk.compile(source, name, knownKeys), false);
  }

  /**
   * Runs a function for the host, with a fresh budget, and returns its first result.
   *
   * @throws LuaError if the script fails
   */
  public @Nullable Object run(LuaFunction function, @Nullable Object[] args) {
    budget.reset();
    try {
      return Values.first(function.call(args));
    } catch (StackOverflowError _) {
      throw LuaError.fatal(LuaString.of("stack overflow"));
    } catch (OutOfMemoryError _) {
      throw budget.exhausted();
    } finally {
      budget.finish();
      if (!afterRun.isEmpty()) {
        afterRun.forEach(Runnable::run);
        afterRun.clear();
      }
    }
  }

  /** Runs a function that has not run before, and lets it see other globals for that time. */
  public void runIn(LuaTable otherGlobals, LuaFunction function) {
    environment = otherGlobals;
    try {
      run(function, Values.NONE);
    } finally {
      environment = globals;
    }
  }

  /** Lets a library undo a setting when the current run ends, so that no script inherits it. */
  public void afterRun(Runnable undo) {
    if (!afterRun.contains(undo)) {
      afterRun.add(undo);
    }
  }

  /** Calls a value from a library function. The callee cannot yield. */
  public @Nullable Object call(@Nullable Object callee, @Nullable Object... args) {
    try {
      return Calls.nested(this, callee, args);
    } catch (LuaError e) {
      throw e.leaveUnknown();
    }
  }

  public @Nullable LuaTable metatableOf(@Nullable Object value) {
    if (value instanceof LuaTable table) {
      return table.metatable();
    }
    return value instanceof LuaString ? stringMetatable : null;
  }

  public @Nullable Object metamethod(@Nullable Object value, LuaString event) {
    LuaTable metatable = metatableOf(value);
    return metatable == null ? null : metatable.get(event);
  }

  /** Whether {@code value} is a function written in Lua. */
  public static boolean isScripted(@Nullable Object value) {
    return value instanceof Closure;
  }

  /** The coroutine that is running, or null for the script itself. */
  public @Nullable Coroutine coroutine() {
    return coroutine;
  }

  private void learnKeys(LuaTable table) {
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      if (table.keyAt(place) instanceof LuaString key
          && knownKeys.putIfAbsent(key.toString(), key) == null
          && table.valueAt(place) instanceof LuaTable library) {
        learnKeys(library);
      }
    }
  }

  private Closure instantiate(Chunk chunk, boolean plainArithmetic) {
    return new Closure(new Routine(this, chunk.main(), plainArithmetic), Values.NONE);
  }
}
