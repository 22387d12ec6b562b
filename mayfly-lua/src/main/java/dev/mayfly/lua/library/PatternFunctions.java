package dev.mayfly.lua.library;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.runtime.Operators;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.NumberParser;
import dev.mayfly.lua.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@code find}, {@code match}, {@code gmatch} and {@code gsub}, over a small cache of patterns. */
final class PatternFunctions {
  private static final int CACHE_SLOTS = 256;
  private static final int LONGEST_CACHED = 256;

  /** What parsing may allocate for one byte of a pattern: a step, and its share of a set. */
  private static final int BYTES_PER_PATTERN_BYTE = 128;

  private static final boolean[] SPECIAL = new boolean[256];

  static {
    "^$*+?.([%-".chars().forEach(c -> SPECIAL[c] = true);
  }

  private final LuaVm vm;
  private final Budget budget;
  private final @Nullable Pattern[] cache = new Pattern[CACHE_SLOTS];

  PatternFunctions(LuaVm vm) {
    this.vm = vm;
    this.budget = vm.budget();
  }

  @Nullable Object find(@Nullable Object[] args) {
    byte[] text = Args.string(args, 0).bytes();
    LuaString wanted = Args.string(args, 1);
    int from = startOf(args, text);
    if (Values.isTrue(Values.at(args, 3)) || isLiteral(wanted.bytes())) {
      int at = indexOf(text, wanted.bytes(), from);
      return at < 0 ? null : Values.results(at + 1.0, (double) (at + wanted.length()));
    }
    Matcher matcher = new Matcher(budget, pattern(wanted, true), text);
    if (!matcher.find(from)) {
      return null;
    }
    @Nullable Object[] found = matcher.captures(2);
    found[0] = matcher.start + 1.0;
    found[1] = (double) matcher.end;
    return found;
  }

  @Nullable Object match(@Nullable Object[] args) {
    byte[] text = Args.string(args, 0).bytes();
    Matcher matcher = new Matcher(budget, pattern(Args.string(args, 1), true), text);
    return matcher.find(startOf(args, text)) ? capturesOf(matcher) : null;
  }

  Object matchAll(@Nullable Object[] args) {
    byte[] text = Args.string(args, 0).bytes();
    Matcher matcher = new Matcher(budget, pattern(Args.string(args, 1), false), text);
    return new BoundFunction(
        args,
        new LuaFunction() {
          private int from;

          @Override
          public @Nullable Object call(@Nullable Object[] ignored) {
            if (!matcher.find(from)) {
              return Values.NONE;
            }
            from = resumeAfter(matcher);
            return capturesOf(matcher);
          }
        });
  }

  @Nullable Object substitute(@Nullable Object[] args) {
    LuaString original = Args.string(args, 0);
    byte[] text = original.bytes();
    Pattern pattern = pattern(Args.string(args, 1), true);
    int limit = Args.integer(args, 3, Integer.MAX_VALUE);
    Object given = Values.at(args, 2);
    Object replacement =
        given instanceof LuaTable || given instanceof LuaFunction ? given : Values.toText(given);
    if (replacement == null) {
      throw LuaError.argument(2, "string/function/table expected");
    }
    Matcher matcher = new Matcher(budget, pattern, text);
    if (limit <= 0 || !matcher.find(0)) {
      return Values.results(original, 0.0);
    }
    Buffer out = new Buffer(budget, text.length);
    int copied = 0;
    int count = 0;
    do {
      out.add(text, copied, matcher.start);
      replace(matcher, text, replacement, out);
      copied = matcher.end;
    } while (++count < limit && !pattern.anchored && matcher.find(resumeAfter(matcher)));
    return Values.results(out.add(text, copied, text.length).build(), (double) count);
  }

  private void replace(Matcher matcher, byte[] text, Object replacement, Buffer out) {
    if (replacement instanceof LuaString template) {
      expand(template.bytes(), matcher, text, out);
      return;
    }
    Object value =
        replacement instanceof LuaTable
            ? Operators.get(vm, replacement, matcher.capture(0))
            : Values.first(vm.call(replacement, matcher.captures(0)));
    LuaString piece = Values.toText(value);
    if (piece != null) {
      out.add(piece);
    } else if (Values.isTrue(value)) {
      throw LuaError.raised("invalid replacement value (a " + Values.typeName(value) + ")");
    } else {
      out.add(text, matcher.start, matcher.end);
    }
  }

  private void expand(byte[] template, Matcher matcher, byte[] text, Buffer out) {
    budget.spend(template.length);
    for (int i = 0; i < template.length; i++) {
      if (template[i] != '%') {
        out.add(template[i]);
        continue;
      }
      int escaped = NumberParser.at(template, ++i);
      if (escaped == '0') {
        out.add(text, matcher.start, matcher.end);
      } else if (NumberParser.isDigit(escaped)) {
        out.add(requireNonNull(Values.toText(matcher.capture(escaped - '1'))));
      } else {
        out.add(escaped);
      }
    }
  }

  private static int resumeAfter(Matcher matcher) {
    return Math.max(matcher.end, matcher.start + 1);
  }

  private static @Nullable Object capturesOf(Matcher matcher) {
    return matcher.captureCount() <= 1 ? matcher.capture(0) : matcher.captures(0);
  }

  private static int startOf(@Nullable Object[] args, byte[] text) {
    return Math.clamp(
        StringLibrary.absolute(Args.wide(args, 2, 1), text.length) - 1, 0, text.length);
  }

  private Pattern pattern(LuaString source, boolean mayAnchor) {
    if (source.length() > LONGEST_CACHED
        || (!mayAnchor && NumberParser.at(source.bytes(), 0) == '^')) {
      budget.reserve((long) source.length() * BYTES_PER_PATTERN_BYTE);
      return new Pattern(source, mayAnchor);
    }
    int slot = source.hashCode() & (CACHE_SLOTS - 1);
    Pattern cached = cache[slot];
    if (cached == null || !cached.source.equals(source)) {
      // The pattern that was here moves next door, so that two that collide do not thrash.
      Pattern neighbour = cache[slot ^ 1];
      cache[slot ^ 1] = cached == null ? neighbour : cached;
      boolean found = neighbour != null && neighbour.source.equals(source);
      cached = found ? requireNonNull(neighbour) : new Pattern(source, true);
      cache[slot] = cached;
    }
    return cached;
  }

  private static boolean isLiteral(byte[] pattern) {
    for (int i = 0; i < pattern.length && pattern[i] != 0; i++) {
      if (SPECIAL[pattern[i] & 0xff]) {
        return false;
      }
    }
    return true;
  }

  private int indexOf(byte[] text, byte[] wanted, int from) {
    if (wanted.length == 0) {
      return from;
    }
    int last = text.length - wanted.length;
    for (int at = from; at <= last; at++) {
      int candidate = ByteSearch.indexOf(text, wanted[0], at, last + 1);
      budget.spend((long) candidate - at + wanted.length);
      at = candidate;
      if (at <= last && Arrays.equals(text, at, at + wanted.length, wanted, 0, wanted.length)) {
        return at;
      }
    }
    return -1;
  }
}
