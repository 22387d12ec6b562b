package dev.mayfly.server.fuzz;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import java.util.List;

/** Lua source, compiled and run twice: in the interpreter, and then as bytecode. */
final class LuaSourceTarget implements Target {
  private final BoundedLua lua = new BoundedLua(1);

  @Override
  public List<String> seeds() {
    return """
        local a, b = 1, 0x1F for i = 10, 1, -3 do a = a * i % 7 ^ 2 / -b end return a <= b or not a
        local t = {1, 2.5e3, x = 'a\\65\\n', [true] = [==[b]==]; f} --[[ c ]] return #t .. t.x
        local function f(n, ...) if n < 1 then return ... elseif n then return f(n - 1, n, ...) end end return select('#', f(3))
        local n = 0 repeat local m = n n = n + 1 local g = function() m = m + n return m end until g() > 9 while n do break end
        for k, v in pairs({a = 1, 2}) do for i, w in ipairs({k, v}) do local s = tostring(w):upper() end end
        local t = setmetatable({}, {__index = function(t, k) return k end, __add = rawequal, __call = next}) return t.x, t + t, t()
        local c = coroutine.wrap(function(a) local b = coroutine.yield(a) error({b}, 2) end) c(1) return pcall(c, 2)
        local t = {3, 1, 2} table.insert(t, 2, 9) table.sort(t, function(a, b) return a > b end) table.remove(t, 1) return table.concat(t, ',', 1, 2), unpack(t, -1, 2), table.maxn(t)
        return string.format('%5.2f %q %-3d %x %s %c %g', 1.5, 'a\\0', 3, 255, 'x', 65, 1e100), ('abc'):sub(-2, 9):rep(2):byte(1, -1)
        return tonumber('z', 36), math.fmod(5, -3), math.ldexp(1, 4), math.random(1, 5), bit.tohex(bit.rol(1, 33), -4), string.char(97):reverse()
        local o = {n = {}} function o.n:m(x) return self, x end return xpcall(function() return o.n:m 'a' end, type), loadstring('return 1')()
        cjson.encode_sparse_array(true, 2, 3) return cjson.encode({[9] = {a = 1 / 3}}), cmsgpack.pack({1, {}}, -2 ^ 40), struct.pack('>i2s', 1, 'a')
        """
        .lines()
        .toList();
  }

  @Override
  public boolean run(String input) {
    LuaFunction script;
    try {
      script = lua.load(input);
    } catch (LuaError syntax) {
      return false;
    }
    boolean interpreted = succeeds(script);
    return succeeds(script) && interpreted;
  }

  private boolean succeeds(LuaFunction script) {
    try {
      lua.run(script);
      return true;
    } catch (LuaError failure) {
      return false;
    }
  }
}
