package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The table {@code string}, which is also where strings find their methods. */
final class StringLibrary {
  /** How a binary chunk starts. No function loads one, so {@code dump} writes nothing more. */
  private static final LuaString BINARY_HEADER = LuaString.of("\33LuaQ");

  private final LuaVm vm;
  private final Budget budget;

  StringLibrary(LuaVm vm) {
    this.vm = vm;
    this.budget = vm.budget();
  }

  void install() {
    PatternFunctions patterns = new PatternFunctions(vm);
    LuaFunction matchAll = patterns::matchAll;
    new LibraryTable(vm.stringMethods())
        .numeric("len", args -> Args.string(args, 0).length())
        .function("sub", this::substring)
        .function("byte", this::toCodes)
        .function("char", StringLibrary::fromCodes)
        .function("rep", this::repeat)
        .function("reverse", this::reverse)
        .function("upper", args -> switchCase(Args.string(args, 0), 'a'))
        .function("lower", args -> switchCase(Args.string(args, 0), 'A'))
        .function("format", args -> new StringFormatter(budget, args).format())
        .function("find", patterns::find)
        .function("match", patterns::match)
        .function("gmatch", matchAll)
        .function("gfind", matchAll)
        .function("gsub", patterns::substitute)
        .function("dump", StringLibrary::dump);
    vm.globals().define("string", vm.stringMethods());
  }

  /** A position, of which a negative one counts from the end, as one that is not negative. */
  static long absolute(long position, int length) {
    return position >= 0 ? position : Math.max(position + length + 1, 0);
  }

  private Object substring(@Nullable Object[] args) {
    byte[] text = Args.string(args, 0).bytes();
    long first = Math.max(absolute(Args.wide(args, 1), text.length), 1);
    long last = Math.min(absolute(Args.wide(args, 2, -1), text.length), text.length);
    if (first > last) {
      return LuaString.EMPTY;
    }
    budget.reserve(last - first);
    return LuaString.copyOf(text, (int) first - 1, (int) last);
  }

  private Object toCodes(@Nullable Object[] args) {
    byte[] text = Args.string(args, 0).bytes();
    long given = absolute(Args.wide(args, 1, 1), text.length);
    long first = Math.max(given, 1);
    long last = Math.min(absolute(Args.wide(args, 2, given), text.length), text.length);
    if (first == last) {
      return (double) (text[(int) first - 1] & 0xff);
    }
    return first > last ? Values.NONE : codes(text, (int) first - 1, (int) last, args.length);
  }

  private Object codes(byte[] text, int from, int to, int argumentCount) {
    if (to - from > Budget.MAX_RESULTS - argumentCount) {
      throw LuaError.raised("stack overflow (string slice too long)");
    }
    budget.spend((long) (to - from) * Double.BYTES);
    Object[] codes = new Object[to - from];
    Arrays.setAll(codes, i -> (double) (text[from + i] & 0xff));
    return codes;
  }

  private static Object fromCodes(@Nullable Object[] args) {
    byte[] text = new byte[args.length];
    for (int i = 0; i < text.length; i++) {
      int code = Args.integer(args, i);
      Args.check(code >= 0 && code <= 0xff, i, "invalid value");
      text[i] = (byte) code;
    }
    return LuaString.wrap(text);
  }

  private Object repeat(@Nullable Object[] args) {
    byte[] unit = Args.string(args, 0).bytes();
    long size = (long) unit.length * Args.integer(args, 1);
    if (size <= 0) {
      return LuaString.EMPTY;
    }
    budget.reserve(size);
    byte[] text = Arrays.copyOf(unit, (int) size);
    for (long done = unit.length; done < size; done *= 2) {
      System.arraycopy(text, 0, text, (int) done, (int) Math.min(done, size - done));
    }
    return LuaString.wrap(text);
  }

  private Object reverse(@Nullable Object[] args) {
    byte[] text = Args.string(args, 0).bytes();
    budget.reserve(text.length);
    byte[] reversed = new byte[text.length];
    for (int i = 0; i < text.length; i++) {
      reversed[i] = text[text.length - 1 - i];
    }
    return LuaString.wrap(reversed);
  }

  /** Changes the case of the 26 ASCII letters that start at {@code firstLetter}. */
  private Object switchCase(LuaString original, char firstLetter) {
    budget.reserve(original.length());
    byte[] text = original.bytes().clone();
    for (int i = 0; i < text.length; i++) {
      if (text[i] >= firstLetter && text[i] < firstLetter + 26) {
        text[i] ^= 'a' ^ 'A';
      }
    }
    return LuaString.wrap(text);
  }

  private static Object dump(@Nullable Object[] args) {
    if (!LuaVm.isScripted(Args.function(args, 0))) {
      throw LuaError.raised("unable to dump given function");
    }
    return BINARY_HEADER;
  }
}
