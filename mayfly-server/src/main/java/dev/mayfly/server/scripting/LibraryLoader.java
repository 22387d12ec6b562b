package dev.mayfly.server.scripting;

import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import dev.mayfly.server.core.CommandError;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns one library's source into a {@link Library}, by running its top level. */
final class LibraryLoader {
  private static final Pattern NAME = Pattern.compile("\\w+");
  private static final String NAME_RULE =
      " names can only contain letters, numbers, or underscores(_) and must be at least one character long";
  private static final String REGISTER = "server.register_function";

  private final byte[] source;
  private final Shebang shebang;
  private final String name;
  private final Map<String, Library.Member> functions = new LinkedHashMap<>();
  private boolean loading;

  /** Reads the first line only. */
  LibraryLoader(byte[] source) {
    Sandbox.checkSize(source.length);
    check(Shebang.begins(source), "Missing library metadata");
    this.source = source;
    this.shebang = Shebang.parse(source, "Invalid library metadata", "Invalid library metadata");
    this.name = nameIn(shebang);
    check(NAME.matcher(name).matches(), "Library" + NAME_RULE);
    check(shebang.namesLua(), "Engine '" + shebang.engine() + "' not found");
  }

  String name() {
    return name;
  }

  Library load(Sandbox sandbox) {
    LuaFunction topLevel =
        sandbox.compile(shebang.body(), Script.Kind.FUNCTION, "Error compiling function: ");
    LuaTable api = ServerApi.common().define("register_function", (LuaFunction) this::register);
    loading = true;
    try {
      sandbox.runTopLevel(topLevel, ServerApi.strict(api));
    } finally {
      loading = false;
    }
    check(!functions.isEmpty(), "No functions registered");
    return new Library(name, source, List.copyOf(functions.values()));
  }

  private static String nameIn(Shebang shebang) {
    String prefix = "name=";
    String name = null;
    for (String option : shebang.options()) {
      check(
          option.regionMatches(true, 0, prefix, 0, prefix.length()),
          "Invalid metadata value given: " + option);
      check(name == null, "Invalid metadata value, name argument was given multiple times");
      name = option.substring(prefix.length());
    }
    if (name == null) {
      throw CommandError.of("Library name was not given");
    }
    return name;
  }

  private Object register(@Nullable Object[] args) {
    if (!loading) {
      throw Fields.misuse(REGISTER + " can only be called on FUNCTION LOAD command");
    }
    Library.Member member =
        switch (args.length) {
          case 1 -> fromNamedArguments(args[0]);
          case 2 ->
              member(
                  text(args[0], "first argument"),
                  callback(args[1], "second argument"),
                  Set.of(),
                  null);
          default -> throw Fields.misuse("wrong number of arguments to " + REGISTER);
        };
    String function = member.script().name();
    check(NAME.matcher(function).matches(), "Function" + NAME_RULE);
    check(
        functions.putIfAbsent(function.toLowerCase(Locale.ROOT), member) == null,
        "Function already exists in the library");
    return Values.NONE;
  }

  private static Library.Member fromNamedArguments(@Nullable Object argument) {
    if (!(argument instanceof LuaTable table)) {
      throw Fields.misuse(
          "calling "
              + REGISTER
              + " with a single argument is only applicable to Lua table (representing named arguments).");
    }
    LuaString name = null;
    LuaString description = null;
    LuaFunction callback = null;
    Set<ScriptFlag> flags = Set.of();
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      Object value = table.valueAt(place);
      switch (table.keyAt(place).toString().toLowerCase(Locale.ROOT)) {
        case "function_name" -> name = text(value, "function_name argument given");
        case "description" -> description = text(value, "description argument given");
        case "callback" -> callback = callback(value, "callback argument given");
        case "flags" -> flags = flags(value);
        default -> throw Fields.misuse("unknown argument given to " + REGISTER);
      }
    }
    if (name == null || callback == null) {
      throw Fields.misuse(
          REGISTER + " must get a " + (name == null ? "function name" : "callback") + " argument");
    }
    return member(name, callback, flags, description);
  }

  private static Library.Member member(
      LuaString name,
      LuaFunction callback,
      Set<ScriptFlag> flags,
      @Nullable LuaString description) {
    return new Library.Member(
        new Script(Script.Kind.FUNCTION, name.toString(), callback, true, flags), description);
  }

  private static LuaString text(@Nullable Object value, String role) {
    LuaString text = Values.toText(value);
    if (text == null) {
      throw Fields.misuse(role + " to " + REGISTER + " must be a string");
    }
    return text;
  }

  private static LuaFunction callback(@Nullable Object value, String role) {
    if (value instanceof LuaFunction function) {
      return function;
    }
    throw Fields.misuse(role + " to " + REGISTER + " must be a function");
  }

  private static Set<ScriptFlag> flags(@Nullable Object value) {
    if (!(value instanceof LuaTable list)) {
      throw Fields.misuse(
          "flags argument to " + REGISTER + " must be a table representing function flags");
    }
    Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
    for (int position = 1; list.get(position) != null; position++) {
      String label = String.valueOf(list.get(position)).toLowerCase(Locale.ROOT);
      flags.add(ScriptFlag.named(label).orElseThrow(() -> Fields.misuse("unknown flag given")));
    }
    return flags;
  }

  private static void check(boolean acceptable, String problem) {
    if (!acceptable) {
      throw CommandError.of(problem);
    }
  }
}
