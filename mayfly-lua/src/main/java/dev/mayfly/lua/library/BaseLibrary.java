package dev.mayfly.lua.library;

import static dev.mayfly.lua.value.Values.results;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.runtime.Cursor;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.NumberParser;
import dev.mayfly.lua.value.NumberPrinter;
import dev.mayfly.lua.value.Values;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that are globals. */
public final class BaseLibrary {
  private static final LuaString TO_STRING = LuaString.of("__tostring");
  private static final LuaString PROTECTION = LuaString.of("__metatable");
  private static final LuaString NIL = LuaString.of("nil");
  private static final LuaString TRUE = LuaString.of("true");
  private static final LuaString FALSE = LuaString.of("false");
  private static final LuaString READER_NAME = LuaString.of("=(load)");
  private static final Double ZERO = 0.0;
  private static final int LONGEST_CHUNK_NAME = 59;
  private static final int QUOTED_AT_RUN_TIME = 43;
  private static final int QUOTED_IN_SYNTAX_ERRORS = 63;
  private static final List<String> COLLECTOR_OPTIONS =
      List.of("count", "step", "setpause", "setstepmul", "collect", "stop", "restart");
  private static final Map<String, LuaString> TYPE_NAMES =
      Stream.of("nil", "boolean", "number", "string", "table", "function", "thread", "userdata")
          .collect(Collectors.toMap(name -> name, LuaString::of));

  private final LuaVm vm;

  BaseLibrary(LuaVm vm) {
    this.vm = vm;
  }

  /** Lua's {@code tostring}, without its metamethod. */
  public static LuaString describe(@Nullable Object value) {
    return switch (value) {
      case null -> NIL;
      case LuaString text -> text;
      case Double number -> NumberPrinter.toText(number);
      case Boolean flag -> flag ? TRUE : FALSE;
      case JsonNull _ -> LuaString.of("userdata: (nil)");
      default ->
          LuaString.of(
              Values.typeName(value) + ": 0x" + HexFormat.of().toHexDigits(value.hashCode(), 12));
    };
  }

  void install() {
    new LibraryTable(vm.globals())
        .value("_G", vm.globals())
        .value("_VERSION", "Lua 5.1")
        .function("assert", BaseLibrary::assertTrue)
        .function("error", BaseLibrary::error)
        .function("pcall", args -> protect(Args.any(args, 0), Values.rest(args, 1), null))
        .function("xpcall", args -> protect(Values.at(args, 0), Values.NONE, handler(args)))
        .function("type", args -> TYPE_NAMES.get(Values.typeName(Args.any(args, 0))))
        .function("tostring", args -> toText(Args.any(args, 0)))
        .function("tonumber", this::toNumber)
        .function("next", Cursor.NEXT)
        .function("pairs", args -> results(Cursor.NEXT, Args.table(args, 0), null))
        .function("ipairs", args -> results(Cursor.NEXT_ITEM, Args.table(args, 0), ZERO))
        .function("select", BaseLibrary::select)
        .function("unpack", this::unpack)
        .function("rawequal", args -> Values.rawEquals(Args.any(args, 0), Args.any(args, 1)))
        .function("rawget", args -> Args.table(args, 0).get(Args.any(args, 1)))
        .function("rawset", BaseLibrary::rawSet)
        .function("getmetatable", args -> getMetatable(Args.any(args, 0)))
        .function("setmetatable", this::setMetatable)
        .function("loadstring", this::loadString)
        .function("load", this::load)
        .function("collectgarbage", this::collectGarbage)
        .numeric("gcinfo", _ -> Math.floor(vm.budget().usedBytes() / 1024.0));
  }

  private static @Nullable Object assertTrue(@Nullable Object[] args) {
    if (!Values.isTrue(Args.any(args, 0))) {
      throw LuaError.atLevel(Args.string(args, 1, LuaString.of("assertion failed!")), 1);
    }
    return results(args);
  }

  private static Object error(@Nullable Object[] args) {
    int level = Args.integer(args, 1, 1);
    Object value = Values.at(args, 0);
    LuaString message = Values.toText(value);
    throw message != null && level > 0 ? LuaError.atLevel(message, level) : LuaError.of(value);
  }

  private static Object handler(@Nullable Object[] args) {
    return Objects.requireNonNullElse(Args.any(args, 1), false);
  }

  private @Nullable Object protect(
      @Nullable Object callee, @Nullable Object[] args, @Nullable Object handler) {
    try {
      return results(Values.spread(true, vm.call(callee, args)));
    } catch (LuaError e) {
      return results(false, handler == null ? caught(e) : handle(handler, caught(e)));
    }
  }

  private @Nullable Object handle(Object handler, @Nullable Object error) {
    try {
      return Values.first(vm.call(handler, error));
    } catch (LuaError e) {
      caught(e);
      return LuaString.of("error in error handling");
    }
  }

  /** The value of an error that a script may catch. Any other goes on. */
  static @Nullable Object caught(LuaError error) {
    if (error.isFatal()) {
      throw error;
    }
    return error.value();
  }

  private @Nullable Object toText(@Nullable Object value) {
    Object custom = value instanceof LuaTable ? vm.metamethod(value, TO_STRING) : null;
    return custom == null ? describe(value) : Values.first(vm.call(custom, value));
  }

  private @Nullable Object toNumber(@Nullable Object[] args) {
    int base = Args.integer(args, 1, 10);
    if (Values.at(args, 0) instanceof LuaString text) {
      vm.budget().spend(text.length());
    }
    if (base == 10) {
      return Values.toNumber(Args.any(args, 0));
    }
    byte[] text = Args.string(args, 0).bytes();
    Args.check(base >= 2 && base <= 36, 1, "base out of range");
    return parseUnsigned(text, base);
  }

  /** C's {@code strtoul}, which wraps a negative number and saturates a large one. */
  private static @Nullable Double parseUnsigned(byte[] text, int base) {
    int at = NumberParser.skipSpaces(text, 0);
    int sign = NumberParser.at(text, at);
    at += sign == '-' || sign == '+' ? 1 : 0;
    if (base == 16 && NumberParser.hasWord(text, at, "0x")) {
      at += 2;
    }
    int start = at;
    long value = 0;
    boolean overflowed = false;
    for (; at < text.length && Character.digit(text[at], base) >= 0; at++) {
      long shifted = value * base;
      overflowed |= Math.unsignedMultiplyHigh(value, base) != 0;
      value = shifted + Character.digit(text[at], base);
      overflowed |= Long.compareUnsigned(value, shifted) < 0;
    }
    if (at == start || NumberParser.at(text, NumberParser.skipSpaces(text, at)) != 0) {
      return null;
    }
    return overflowed ? 0x1p64 : CTypes.fromUnsigned(sign == '-' ? -value : value);
  }

  private static @Nullable Object select(@Nullable Object[] args) {
    if (Values.at(args, 0) instanceof LuaString text && NumberParser.at(text.bytes(), 0) == '#') {
      return args.length - 1.0;
    }
    int index = Args.integer(args, 0);
    int from = index < 0 ? args.length + index : index;
    Args.check(from >= 1, 0, "index out of range");
    return Values.tail(args, from);
  }

  private @Nullable Object unpack(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    int first = Args.integer(args, 1, 1);
    long count = Math.max((long) Args.integer(args, 2, table.length()) - first + 1, 0);
    if (count + args.length > Budget.MAX_RESULTS) {
      throw LuaError.raised("too many results to unpack");
    }
    vm.budget().spend(count * Long.BYTES);
    @Nullable Object[] values = new Object[(int) count];
    for (int i = 0; i < values.length; i++) {
      values[i] = table.get(first + i);
    }
    return results(values);
  }

  private static Object rawSet(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    table.set(Args.any(args, 1), Args.any(args, 2));
    return table;
  }

  private @Nullable Object getMetatable(@Nullable Object value) {
    Object protection = vm.metamethod(value, PROTECTION);
    return protection != null ? protection : vm.metatableOf(value);
  }

  private Object setMetatable(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    boolean valid = args.length > 1 && (args[1] == null || args[1] instanceof LuaTable);
    Args.check(valid, 1, "nil or table expected");
    if (vm.metamethod(table, PROTECTION) != null) {
      throw LuaError.raised("cannot change a protected metatable");
    }
    table.setMetatable((LuaTable) args[1]);
    return table;
  }

  private @Nullable Object loadString(@Nullable Object[] args) {
    LuaString source = Args.string(args, 0);
    return compile(() -> source, Args.string(args, 1, source));
  }

  private @Nullable Object load(@Nullable Object[] args) {
    LuaString name = Args.string(args, 1, READER_NAME);
    LuaFunction reader = Args.function(args, 0);
    return compile(() -> readAll(reader), name);
  }

  private LuaString readAll(LuaFunction reader) {
    Buffer source = new Buffer(vm.budget(), 0);
    while (true) {
      Object piece = Values.first(vm.call(reader));
      LuaString text = piece == null ? LuaString.EMPTY : Values.toText(piece);
      if (text == null) {
        throw LuaError.raised("reader function must return a string");
      }
      if (text.length() == 0) {
        return source.build();
      }
      source.add(text);
    }
  }

  private @Nullable Object compile(Supplier<LuaString> source, LuaString name) {
    String shortName = chunkName(name, QUOTED_AT_RUN_TIME);
    try {
      return vm.loadDynamic(source.get().bytes(), shortName);
    } catch (LuaError e) {
      if (caught(e) instanceof LuaString text && text.toString().startsWith(shortName)) {
        String complaint = text.toString().substring(shortName.length());
        return results(null, LuaString.of(chunkName(name, QUOTED_IN_SYNTAX_ERRORS) + complaint));
      }
      return results(null, e.value());
    }
  }

  /** How error messages refer to a chunk that a script has loaded. */
  private static String chunkName(LuaString given, int longestQuote) {
    String name = CTypes.untilNul(given).toString();
    if (name.startsWith("=") || name.startsWith("@")) {
      return name.substring(1, Math.min(name.length(), LONGEST_CHUNK_NAME + 1));
    }
    String line = name.lines().findFirst().orElse("");
    String shown = line.substring(0, Math.min(line.length(), longestQuote));
    return "[string \"" + shown + (shown.length() < name.length() ? "...\"]" : "\"]");
  }

  /** The JVM's collector takes no orders from a script, so only "count" has an effect. */
  private Object collectGarbage(@Nullable Object[] args) {
    int option = Values.at(args, 0) == null ? 4 : Args.option(args, 0, COLLECTOR_OPTIONS);
    return switch (COLLECTOR_OPTIONS.get(option)) {
      case "count" -> vm.budget().usedBytes() / 1024.0;
      case "step" -> true;
      case "setpause", "setstepmul" -> 200.0;
      default -> ZERO;
    };
  }
}
