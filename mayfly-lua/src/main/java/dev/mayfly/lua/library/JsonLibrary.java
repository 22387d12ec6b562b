package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.NumberPrinter;
import dev.mayfly.lua.value.Values;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table {@code cjson}, with settings that last until the script ends. */
final class JsonLibrary {
  /** No setting allows deeper nesting, which the Java stack might not hold. */
  static final int MAX_DEPTH = 1000;

  private static final List<String> SWITCH = List.of("off", "on");
  private static final List<String> SWITCH_OR_NULL = List.of("off", "on", "null");

  /** A switch's value is an index into its options; any other setting is a number in a range. */
  enum Setting {
    CONVERT_SPARSE(0, SWITCH),
    SPARSE_RATIO(2, 0, Integer.MAX_VALUE),
    SPARSE_SAFE(10, 0, Integer.MAX_VALUE),
    ENCODE_DEPTH(MAX_DEPTH, 1, Integer.MAX_VALUE),
    DECODE_DEPTH(MAX_DEPTH, 1, Integer.MAX_VALUE),
    PRECISION(NumberPrinter.LUA_DIGITS, 1, NumberPrinter.LUA_DIGITS),
    KEEP_BUFFER(1, SWITCH),
    ENCODE_INVALID(0, SWITCH_OR_NULL),
    DECODE_INVALID(1, SWITCH);

    private final int initial;
    private final int min;
    private final int max;
    private final boolean isSwitch;

    Setting(int initial, int min, int max) {
      this.initial = initial;
      this.min = min;
      this.max = max;
      this.isSwitch = false;
    }

    Setting(int initial, List<String> options) {
      this.initial = initial;
      this.min = 0;
      this.max = options.size() - 1;
      this.isSwitch = true;
    }
  }

  private final LuaVm vm;
  private final Map<Setting, Integer> changed = new EnumMap<>(Setting.class);
  private final Runnable restore = changed::clear;

  JsonLibrary(LuaVm vm) {
    this.vm = vm;
  }

  LuaTable create() {
    return new LibraryTable()
        .value("_NAME", "cjson")
        .value("_VERSION", "2.1.0")
        .value("null", JsonNull.INSTANCE)
        .function("encode", args -> new JsonEncoder(vm.budget(), this).encode(only(args)))
        .function("decode", this::decode)
        .function("new", _ -> new JsonLibrary(vm).create())
        .function("encode_max_depth", args -> configure(args, Setting.ENCODE_DEPTH))
        .function("decode_max_depth", args -> configure(args, Setting.DECODE_DEPTH))
        .function("encode_number_precision", args -> configure(args, Setting.PRECISION))
        .function("encode_keep_buffer", args -> configure(args, Setting.KEEP_BUFFER))
        .function("encode_invalid_numbers", args -> configure(args, Setting.ENCODE_INVALID))
        .function("decode_invalid_numbers", args -> configure(args, Setting.DECODE_INVALID))
        .function(
            "encode_sparse_array",
            args ->
                configure(args, Setting.CONVERT_SPARSE, Setting.SPARSE_RATIO, Setting.SPARSE_SAFE))
        .table;
  }

  int get(Setting setting) {
    return changed.isEmpty() ? setting.initial : changed.getOrDefault(setting, setting.initial);
  }

  private static @Nullable Object only(@Nullable Object[] args) {
    Args.check(args.length == 1, 0, "expected 1 argument");
    return args[0];
  }

  private Object decode(@Nullable Object[] args) {
    only(args);
    return new JsonDecoder(vm.budget(), this, Args.string(args, 0).bytes()).decode();
  }

  private @Nullable Object configure(@Nullable Object[] args, Setting... settings) {
    Args.check(args.length <= settings.length, settings.length, "found too many arguments");
    Object[] current = new Object[settings.length];
    for (int i = 0; i < settings.length; i++) {
      if (Values.at(args, i) != null) {
        changed.put(settings[i], parse(settings[i], args, i));
        vm.afterRun(restore);
      }
      current[i] = show(settings[i]);
    }
    return Values.results(current);
  }

  private static int parse(Setting setting, @Nullable Object[] args, int index) {
    if (!setting.isSwitch) {
      int value = Args.integer(args, index);
      String range = "expected integer between " + setting.min + " and " + setting.max;
      Args.check(value >= setting.min && value <= setting.max, 0, range);
      return value;
    }
    if (args[index] instanceof Boolean on) {
      return on ? 1 : 0;
    }
    return Args.option(args, index, SWITCH_OR_NULL.subList(0, setting.max + 1));
  }

  private Object show(Setting setting) {
    int value = get(setting);
    if (!setting.isSwitch) {
      return (double) value;
    }
    return value < SWITCH.size() ? (Object) (value == 1) : LuaString.of(SWITCH_OR_NULL.get(value));
  }
}
