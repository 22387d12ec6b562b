package dev.mayfly.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import java.util.Arrays;
import java.util.List;

/**
 * A library that parses strings. The input is split at line feeds into the arguments of a script,
 * which raises an error to refuse them, and otherwise returns whether a property holds.
 */
final class LuaLibraryTarget implements Target {
  private final BoundedLua lua = new BoundedLua(Integer.MAX_VALUE);
  private final int arguments;
  private final LuaFunction script;
  private final List<String> seeds;

  private LuaLibraryTarget(int arguments, String source, String... seeds) {
    this.arguments = arguments;
    this.script = lua.load(source);
    this.seeds = List.of(seeds);
  }

  static Target patterns() {
    return new LuaLibraryTarget(
        3,
        """
        local pattern, replacement, text = ...
        pcall(string.gsub, text, pattern, replacement)
        pcall(string.find, text, pattern, #replacement - 3)
        pcall(function() for _ in text:gmatch(pattern) do end end)
        local found = text:match(pattern) ~= nil
        local same, count = text:gsub(pattern, '%0')
        return same == text and found == (count > 0)
        """,
        "^(%a+)%s*=%s*([^;%d]-)$\n%2=%1%%\nkey = value",
        "%b()()%f[%w](.)%2?\n<%0>\nf(a(b))cc d",
        "[]a-f%-^]*%.%x+%z?\n\nab-].1F\0");
  }

  static Target json() {
    return new LuaLibraryTarget(
        1,
        """
        local encoded = cjson.encode(cjson.decode(...))
        return (pcall(cjson.decode, encoded))
        """,
        "{\"a\": [1, -2.5e3, true, false, null], \"b\": {\"c\": \"\\u00e9\\ud83d\\ude00\\n\\/\"}}",
        " [[], {}, 0.1, 12345678901234567890, \"\"]\n");
  }

  static Target messagePack() {
    return new LuaLibraryTarget(
        1,
        """
        local packed = ...
        pcall(cmsgpack.unpack_one, packed, #packed % 7)
        pcall(cmsgpack.unpack_limit, packed, 2, #packed % 3)
        local ok, problem = pcall(cmsgpack.unpack, cmsgpack.pack(cmsgpack.unpack(packed)))
        -- A table that lies too deep is packed as nil, even where it is a key.
        return ok or problem:find('index is nil') ~= nil
        """,
        "\223\1\241a\202\241k\303\377\300",
        "\334\0\2\315\1\2\322\377\0\0\1\336\0\1\331\1k\312\77\200\0\0",
        "\335\0\0\0\1\333\0\0\0\1a\337\0\0\0\0\317\1\2\3\4\5\6\7\7\313\100\1\2\3\4\5\6\7");
  }

  static Target struct() {
    return new LuaLibraryTarget(
        2,
        """
        local format, data = ...
        pcall(struct.size, format)
        pcall(struct.unpack, format, data, #data % 9 - 2)
        pcall(struct.pack, format, 1, -2 ^ 40, data, 0.5, data)
        local values = {struct.unpack(format, data)}
        local after = table.remove(values)
        pcall(struct.pack, format, unpack(values))
        return after >= 1 and after <= #data + 1
        """,
        ">bBhH<i3I8lLT\n" + "0123456789".repeat(5),
        "!4 bxi fd\n" + "abcdefgh".repeat(4),
        "Bc0sc2\n\3abcde\0fg");
  }

  @Override
  public List<String> seeds() {
    return seeds;
  }

  @Override
  public boolean run(String input) {
    Object[] args = Arrays.stream(input.split("\n", arguments)).map(LuaString::of).toArray();
    try {
      assertThat(lua.run(script, args)).isEqualTo(true);
      return true;
    } catch (LuaError refusal) {
      return false;
    }
  }
}
