package dev.mayfly.server.scripting;

import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Stats;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** EVAL, EVALSHA and SCRIPT. */
final class EvalCommands {
  private static final String FLAGS_OPTION = "flags=";

  private final Scripting scripting;
  private final ScriptCache cache;

  EvalCommands(Scripting scripting, Stats stats) {
    this.cache = new ScriptCache(this::compile, stats.counter("evicted_scripts"));
    this.scripting = scripting;
  }

  void install(Core core) {
    CommandTable.Declarer commands = core.commands().group(Group.SCRIPTING);
    Scripting.declareRunner(
        commands, "eval", "script", "Runs a Lua script", this::eval, EvalCommands::sourceOnlyReads);
    Scripting.declareRunner(
        commands,
        "evalsha",
        "sha1",
        "Runs a cached Lua script",
        this::evalByDigest,
        this::cachedOnlyReads);
    commands.container("script", "Manages Lua scripts.");
    commands
        .add(
            "script|load",
            3,
            "script",
            "Compiles and caches a script, and gives its digest.",
            this::load)
        .flags(NOSCRIPT, STALE, ALL_SHARDS);
    commands
        .add(
            "script|exists",
            -3,
            "sha1 [sha1 ...]",
            "Tells which of the scripts are cached.",
            this::exists)
        .flags(NOSCRIPT, STALE, ALL_SHARDS);
    commands
        .add(
            "script|show",
            3,
            "sha1",
            "Gives a cached script's source.",
            call -> call.reply().bulk(find(call.arg(2)).source()))
        .flags(NOSCRIPT, STALE, ALL_SHARDS);
    commands
        .add("script|flush", -2, "[ASYNC | SYNC]", "Empties the script cache.", this::flush)
        .flags(NOSCRIPT, STALE, ALL_SHARDS);
    commands
        .add(
            "script|kill",
            2,
            "",
            "Stops a busy script that has not written.",
            call -> scripting.kill(call, Script.Kind.EVAL))
        .flags(NOSCRIPT, ALLOW_BUSY);
    commands
        .add(
            "script|debug",
            -3,
            "NO",
            "Accepts NO only, since there is no Lua debugger.",
            EvalCommands::debug)
        .flags(NOSCRIPT);

    core.info().add("Memory", (_, fields) -> describeMemory(fields));
  }

  private void describeMemory(Map<String, Object> fields) {
    fields.put("number_of_cached_scripts", cache.size());
    fields.put("used_memory_scripts_eval", cache.sourceBytes());
    // A script leaves nothing in the VM but itself.
    fields.put("used_memory_lua", cache.sourceBytes());
  }

  private void eval(Call call) {
    int keyCount = Scripting.keyCount(call, CommandError.NOT_AN_INTEGER);
    Sandbox.checkSize(call.arg(1).length());
    scripting.sandbox().run(call, cache.evaluate(call.arg(1)).script(), keyCount);
  }

  private void evalByDigest(Call call) {
    if (call.arg(1).length() != Sha1.HEX_DIGITS) {
      throw noSuchScript();
    }
    int keyCount = Scripting.keyCount(call, CommandError.NOT_AN_INTEGER);
    Script script = find(call.arg(1)).script();
    scripting.sandbox().run(call, script, keyCount);
  }

  private void load(Call call) {
    Sandbox.checkSize(call.arg(2).length());
    call.reply().bulk(cache.load(call.arg(2)).digest());
  }

  private void exists(Call call) {
    call.reply().array(call.argc() - 2);
    for (int i = 2; i < call.argc(); i++) {
      call.reply().integer(cache.find(call.arg(i)) != null);
    }
  }

  private void flush(Call call) {
    if (!Scripting.hasFlushMode(call)) {
      throw CommandError.of("SCRIPT FLUSH only support SYNC|ASYNC option");
    }
    cache.clear();
    call.reply().ok();
  }

  private static void debug(Call call) {
    if (call.arg(2).is("YES") || call.arg(2).is("SYNC")) {
      throw CommandError.of("Mayfly has no Lua debugger");
    }
    if (!call.arg(2).is("NO")) {
      throw CommandError.of("Use SCRIPT DEBUG YES/SYNC/NO");
    }
    call.reply().ok();
  }

  private ScriptCache.Entry find(Slice digest) {
    ScriptCache.Entry entry = cache.find(digest);
    if (entry == null) {
      throw noSuchScript();
    }
    return entry;
  }

  private static CommandError noSuchScript() {
    return new CommandError("NOSCRIPT No matching script.");
  }

  private Script compile(byte[] source) {
    Shebang shebang = shebangOf(source);
    Set<ScriptFlag> flags = shebang == null ? EnumSet.noneOf(ScriptFlag.class) : flagsIn(shebang);
    byte[] body = shebang == null ? source : shebang.body();
    Script.Kind kind = Script.Kind.EVAL;
    LuaFunction code =
        scripting.sandbox().compile(body, kind, "Error compiling script (new function): ");
    return new Script(kind, kind.chunk, code, shebang != null, flags);
  }

  private boolean cachedOnlyReads(Slice digest) {
    ScriptCache.Entry entry = cache.find(digest);
    return entry != null && entry.script().has(ScriptFlag.NO_WRITES);
  }

  private static boolean sourceOnlyReads(Slice source) {
    try {
      Shebang shebang = shebangOf(source.toArray());
      return shebang != null && flagsIn(shebang).contains(ScriptFlag.NO_WRITES);
    } catch (CommandError reportedWhenRun) {
      return false;
    }
  }

  private static @Nullable Shebang shebangOf(byte[] source) {
    return Shebang.begins(source)
        ? Shebang.parse(source, "Invalid script shebang", "Invalid engine in script shebang")
        : null;
  }

  private static Set<ScriptFlag> flagsIn(Shebang shebang) {
    if (!shebang.namesLua()) {
      throw CommandError.of("Could not find scripting engine '" + shebang.engine() + "'");
    }
    Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
    for (String option : shebang.options()) {
      if (!option.startsWith(FLAGS_OPTION)) {
        throw CommandError.of("Unknown lua shebang option: " + option);
      }
      String labels = option.substring(FLAGS_OPTION.length());
      for (String label : labels.isEmpty() ? new String[0] : labels.split(",", -1)) {
        flags.add(
            ScriptFlag.named(label)
                .orElseThrow(() -> CommandError.of("Unexpected flag in script shebang: " + label)));
      }
    }
    return flags;
  }
}
