package dev.mayfly.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.bench.Throughput.Dataset;
import dev.mayfly.bench.Throughput.Workload;
import dev.mayfly.server.scripting.Sha1;
import java.util.stream.Stream;

/** Short scripts that call commands, and scripts that spend their time in Lua. */
final class ScriptSuites {
  private static final String RETIME =
      """
      local left, wanted = redis.call('PTTL', KEYS[1]), tonumber(ARGV[1])
      if left > 0 and wanted ~= left then return redis.call('PEXPIRE', KEYS[1], wanted) end
      return 0
      """;

  private static final String STRINGS =
      """
      local parts = {}
      for i = 1, 50 do parts[i] = string.format('%s:%04d', ARGV[1], i) .. '=' .. i * 7 end
      local text, sum = table.concat(parts, ','), 0
      for name, value in text:gmatch('([%w:]+)=(%d+)') do sum = sum + #name:upper() + tonumber(value) end
      return sum + #text:gsub('%d', '#') + text:find('=350', 1, true)
      """;

  private static final String TABLES =
      """
      local rows, totals = {}, {}
      for i = 1, 100 do table.insert(rows, {id = i, group = i % 7, score = i * 7919 % 101}) end
      table.sort(rows, function(a, b) return a.score < b.score end)
      for _, row in ipairs(rows) do totals[row.group] = (totals[row.group] or 0) + row.id end
      local best = 0
      for _, total in pairs(totals) do best = math.max(best, total) end
      return best
      """;

  private static final String ARITHMETIC =
      """
      local function gcd(a, b) if b == 0 then return a end return gcd(b, a % b) end
      local state, sum = tonumber(ARGV[1]), 0
      for i = 1, 1000 do
        state = (state * 1103 + 12345) % 65536
        sum = sum + math.floor(state / i)
      end
      return gcd(sum, state)
      """;

  private static final String JSON =
      """
      local order = {id = ARGV[1], lines = {}}
      for i = 1, 20 do
        order.lines[i] = {sku = 'sku-' .. i, count = i, price = i * 1.25, tags = {'new', 'sale'}}
      end
      local copy = cjson.decode(cjson.encode(order))
      copy.paid = true
      return #cjson.encode(copy)
      """;

  private static final String LIBRARY =
      "#!lua name=bench\nredis.register_function('retime', function(KEYS, ARGV)\n"
          + RETIME
          + "end)";

  static final Suite SCRIPTS =
      new Throughput(
          "scripts",
          new Dataset(
                  1_000_000,
                  "SET key:{n} {v32} EX 3600",
                  new Workload("evalsha-p64", 64, evalsha(RETIME) + " 1 key:{n} 3600000"),
                  new Workload("fcall-p64", 64, "FCALL retime 1 key:{n} 3600000"),
                  computing("lua-strings", STRINGS),
                  computing("lua-tables", TABLES),
                  computing("lua-arithmetic", ARITHMETIC),
                  computing("lua-cjson", JSON))
              .withSetup(ScriptSuites::load));

  private ScriptSuites() {}

  private static Workload computing(String name, String script) {
    return new Workload(name + "-p4", 4, evalsha(script) + " 0 {n}");
  }

  private static void load(Trial trial) {
    Stream.of(RETIME, STRINGS, TABLES, ARITHMETIC, JSON).forEach(trial.client()::scriptLoad);
    trial.client().functionLoad(LIBRARY);
  }

  private static String evalsha(String script) {
    return "EVALSHA " + Sha1.hex(script.getBytes(UTF_8));
  }
}
