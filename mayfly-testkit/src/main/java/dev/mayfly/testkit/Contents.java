package dev.mayfly.testkit;

/** Shows what a key holds in a form that does not depend on how a server has laid it out. */
public final class Contents {
  /** A read-only script that gives the type, deadline, value and field deadlines of its key. */
  public static final String SCRIPT =
      """
      local function ask(command, ...) return redis.call(command, KEYS[1], ...) end
      local function sorted(names) table.sort(names) return names end
      local read = {}
      function read.none() return false end
      function read.string() return ask('GET') end
      function read.list() return ask('LRANGE', 0, -1) end
      function read.set() return sorted(ask('SMEMBERS')) end
      function read.zset() return ask('ZRANGE', 0, -1, 'WITHSCORES') end
      function read.hash()
        local fields = sorted(ask('HKEYS'))
        for i, name in ipairs(fields) do
          fields[i] = {name, ask('HGET', name), ask('HPEXPIRETIME', 'FIELDS', 1, name)}
        end
        return fields
      end
      function read.stream()
        local groups = redis.call('XINFO', 'GROUPS', KEYS[1])
        for _, group in ipairs(groups) do
          local pending = ask('XPENDING', group[2], '-', '+', 1e9)
          for _, entry in ipairs(pending) do table.remove(entry, 3) end -- how long it has been idle
          table.insert(group, pending)
        end
        return {ask('XRANGE', '-', '+'), groups}
      end
      local type = ask('TYPE').ok
      return {type, ask('PEXPIRETIME'), read[type]()}
      """;

  private Contents() {}
}
