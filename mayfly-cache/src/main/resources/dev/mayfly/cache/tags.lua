-- The stamps of one cache's tags, as Tags.java explains them.
-- KEYS[1] is the cache's epoch and the other keys are tags. Returns the value of each, or ''.
-- ARGV: the operation, the milliseconds for which the keys are needed, and a random first epoch.
local operation, needed, firstEpoch = ARGV[1], tonumber(ARGV[2]), ARGV[3]
-- Extending a key drops it from local tiers, so it is done seldom: for twice the time needed.
local kept = string.format('%d', 2 * needed)

if operation == 'invalidate' then
  if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('INCR', KEYS[1]) end
  for i = 2, #KEYS do redis.call('DEL', KEYS[i]) end
  return {}
end

local values = {}
for i, key in ipairs(KEYS) do
  local value = redis.call('GET', key)
  if not value and operation == 'stamp' then
    value = values[1] or firstEpoch
    redis.call('SET', key, value, 'PX', kept)
  elseif value and redis.call('PTTL', key) < needed then
    redis.call('PEXPIRE', key, kept)
  end
  values[i] = value or ''
end
return values
