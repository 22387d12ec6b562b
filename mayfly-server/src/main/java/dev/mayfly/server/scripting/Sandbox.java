package dev.mayfly.server.scripting;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.lua.library.Libraries;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.runtime.Tiering;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import dev.mayfly.server.config.HeapShares;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import org.jspecify.annotations.Nullable;

/** The server's one Lua VM, with the globals that scripts see. It is made when first needed. */
final class Sandbox {
  /** Half of a small heap's share, since compiling takes twice what the result does. */
  static final int MAX_SOURCE_BYTES = (int) HeapShares.luaSourceBytes(8 << 20) / 2;

  private static final long MAX_MEMORY_BYTES = 512 << 20;

  private final Watchdog watchdog;
  private final LuaVm vm;
  private final Bridge bridge;
  private final ResultWriter results = new ResultWriter();
  private final LuaString keysGlobal;
  private final LuaString argumentsGlobal;

  // Whatever refuses these keyless commands, as a replica may, refuses every read or write.
  private final Command anyRead;
  private final Command anyWrite;

  Sandbox(CommandTable commands, Watchdog watchdog) {
    this.anyRead = requireNonNull(commands.lookUp("dbsize"));
    this.anyWrite = requireNonNull(commands.lookUp("flushdb"));
    this.watchdog = watchdog;
    this.vm = new LuaVm(new Budget(watchdog::poll, MAX_MEMORY_BYTES), Tiering.BACKGROUND);
    this.bridge = new Bridge(vm.budget(), watchdog);
    this.keysGlobal = vm.variable("KEYS");
    this.argumentsGlobal = vm.variable("ARGV");
    Libraries.install(vm);
    LuaTable api = ServerApi.create(bridge, vm.budget());
    LuaFunction pcall = (LuaFunction) requireNonNull(vm.globals().get(LuaString.of("pcall")));
    ServerApi.strict(vm.globals())
        .define("redis", api)
        .define("server", api)
        .define("pcall", ServerApi.unwrappingErrors(pcall));
    vm.seal();
    expose(null, null);
  }

  /** Throws {@code problem} and Lua's message for a syntax error. */
  LuaFunction compile(byte[] source, Script.Kind kind, String problem) {
    try {
      return vm.load(source, kind.chunk);
    } catch (LuaError e) {
      throw CommandError.of(problem + e.getMessage());
    }
  }

  static void checkSize(int sourceBytes) {
    if (sourceBytes > MAX_SOURCE_BYTES) {
      throw CommandError.of("A script or library may have at most " + MAX_SOURCE_BYTES + " bytes");
    }
  }

  /** Runs a library's top level, whose only globals are {@code api} under its two names. */
  void runTopLevel(LuaFunction library, LuaTable api) {
    LuaTable globals = new LuaTable().define("redis", api).define("server", api);
    try {
      vm.runIn(ServerApi.strict(globals).freeze(), library);
    } catch (LuaError e) {
      throw CommandError.of("Error registering functions: " + ResultWriter.describe(e));
    } finally {
      watchdog.end();
    }
  }

  /** Runs a script for {@code call}, whose third word is {@code keyCount}, and replies. */
  void run(Call call, Script script, int keyCount) {
    boolean readOnly = call.command().has(Flag.READONLY);
    boolean outOfMemory = !script.has(ScriptFlag.ALLOW_OOM) && isOutOfMemory(call);
    admit(call, script, readOnly, outOfMemory);
    LuaTable keys = strings(call, Scripting.FIRST_KEY, Scripting.FIRST_KEY + keyCount);
    LuaTable arguments = strings(call, Scripting.FIRST_KEY + keyCount, call.argc());
    boolean isFunction = script.kind() == Script.Kind.FUNCTION;
    int database = call.database();
    watchdog.begin(call, script);
    bridge.begin(call, keyCount, readOnly || script.has(ScriptFlag.NO_WRITES), outOfMemory);
    try {
      if (!isFunction) {
        expose(keys, arguments);
      }
      Object result =
          vm.run(script.body(), isFunction ? new Object[] {keys, arguments} : Values.NONE);
      results.write(call, result, bridge.isResp3());
    } catch (LuaError e) {
      results.writeFailure(call, e);
    } finally {
      call.session().database = database;
      expose(null, null);
      bridge.end();
      watchdog.end();
    }
  }

  /** A script that says what it will do is refused before it starts, not half way. */
  private void admit(Call call, Script script, boolean readOnly, boolean outOfMemory) {
    if (!script.has(ScriptFlag.ALLOW_STALE)) {
      call.dispatcher().checkGates(call, anyRead);
    }
    if (script.declaresWrites()) {
      if (readOnly) {
        throw CommandError.of("Can not execute a script with write flag using *_ro command.");
      }
      call.dispatcher().checkGates(call, anyWrite);
      if (outOfMemory) {
        throw CommandError.outOfMemory();
      }
    }
  }

  /** Room was made before the locks were taken, unless the script is part of a transaction. */
  private static boolean isOutOfMemory(Call call) {
    boolean known = call.parent() == null || call.session().replaying;
    return known ? call.isOutOfMemory() : !call.dispatcher().evictor().acceptsWrites();
  }

  private void expose(@Nullable LuaTable keys, @Nullable LuaTable arguments) {
    vm.globals().define(keysGlobal, keys).define(argumentsGlobal, arguments);
  }

  private static LuaTable strings(Call call, int from, int to) {
    Object[] items = new Object[to - from];
    for (int i = 0; i < items.length; i++) {
      Slice word = call.arg(from + i);
      items[i] = LuaString.copyOf(word.array(), word.offset(), word.offset() + word.length());
    }
    return LuaTable.list(items);
  }
}
