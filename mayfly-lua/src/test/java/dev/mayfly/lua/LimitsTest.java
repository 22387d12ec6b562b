package dev.mayfly.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps a script from harming its host. */
class LimitsTest {
  private static final List<String> ENDLESS =
      List.of(
          "while true do end",
          "repeat until false",
          "for i = 1, math.huge do end",
          "local function f() return f() end f()",
          "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(90)",
          "while true do pcall(function() while true do end end) end",
          "while true do xpcall(error, function() while true do end end) end",
          "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
          "load(function() while true do end end)",
          "string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')",
          "string.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)",
          "table.sort({3, 2, 1}, function() while true do end end)",
          "table.insert({}, -2^31, 1)",
          "for _ in math.abs, 1 do end");

  @ParameterizedTest
  @EnumSource
  void theHookEndsAnyScript(Tier tier) {
    for (String source : ENDLESS) {
      int[] polls = {0};
      LuaVm vm =
          tier.newVm(
              () -> {
                if (++polls[0] % 10 == 0) {
                  throw LuaError.fatal(LuaString.of("stopped"));
                }
              });
      assertThatThrownBy(() -> tier.run(vm, source)).as(source).hasMessage("stopped");
      assertThat(tier.run(vm, "return coroutine.running() == nil")).isEqualTo(true);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "return ('x'):rep(2^31 - 1)",
        "local s = 'x' while true do s = s .. s end",
        "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1000) end",
        "local t while true do pcall(function() t = {t} end) end",
        "return (('x'):rep(1e5):gsub('.', ('y'):rep(1e5)))",
        "local t = {('x'):rep(1000)} for i = 1, 40 do t = {t, t} end return cjson.encode(t)"
      })
  void hugeAllocationsEndTheScript(String source) {
    Tier tier = Tier.COMPILED_LOOPS;
    assertThatThrownBy(() -> tier.run(tier.newVm(() -> {}), source))
        .hasMessage("not enough memory");
  }

  @Test
  void garbageDoesNotCountAsMemory() {
    assertThat(run("local n = 0 for i = 1, 100 do n = n + #('x'):rep(2^20) end return n"))
        .isEqualTo(100 * 0x1p20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x | C stack overflow
          local function f() coroutine.wrap(f)() end f()                   | C stack overflow
          return ('a'):rep(5000):match(('a?'):rep(5000))                   | pattern too complex
          cjson.decode_max_depth(1e9) cjson.decode(('['):rep(1e6))         | too many nested data structures
          cmsgpack.unpack(string.char(145):rep(1e6))                       | stack overflow
          assert(loadstring('return ' .. ('{'):rep(2e4)))                  | too many syntax levels
          assert(loadstring('return 1' .. ('+1'):rep(2e4)))                | too complex
          assert(loadstring('return f' .. ('()'):rep(2e4)))                | too complex
          """)
  void deepNestingIsAnError(String source, String message) {
    assertThatThrownBy(() -> run(source)).hasMessageContaining(message);
  }

  @Test
  void settingsAndSeedsDoNotOutliveTheirScript() {
    Tier tier = Tier.INTERPRETED;
    LuaVm vm = tier.newVm(() -> {});
    Object second = tier.run(vm, "math.randomseed(1) math.random() return math.random()");
    tier.run(vm, "math.randomseed(1) math.random() cjson.encode_number_precision(2)");
    assertThat(tier.run(vm, "return math.random()")).isNotEqualTo(second);
    assertThat(tier.run(vm, "return cjson.encode(1234)")).isEqualTo(LuaString.of("1234"));
  }

  @ParameterizedTest
  @EnumSource
  void aFunctionTooLargeToCompileStillRuns(Tier tier) {
    String source =
        "local t = {0} "
            + "t[1] = t[1] + 1 ".repeat(3000)
            + "for i = 1, 5 do t[1] = t[1] + i end return t[1]";
    assertThat(tier.run(tier.newVm(() -> {}), source)).isEqualTo(3015.0);
  }

  @Test
  void hotCodeLeavesTheInterpreter() {
    for (Tier tier : Tier.values()) {
      boolean[] compiled = {false};
      StackWalker stack = StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES);
      LuaVm vm =
          tier.newVm(
              () ->
                  compiled[0] =
                      stack.walk(
                          all -> all.anyMatch(f -> f.getClassName().contains("CompiledLua"))));
      tier.run(vm, "for i = 1, 10000 do end");
      assertThat(compiled[0]).as("%s", tier).isEqualTo(tier != Tier.INTERPRETED);
    }
  }

  private static Object run(String source) {
    return Tier.INTERPRETED.run(Tier.INTERPRETED.newVm(() -> {}), source);
  }
}
