-- Every atomic step on one cached key. Entry.java describes the layout of the stored string.
-- KEYS[1] is the key, ARGV[1] names the operation, and the rest are its arguments.
-- All times are the server's, in milliseconds, so the clocks of its clients need not agree.
local key = KEYS[1]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- The key's state: its entry, its lease's token, and the time that each has left.
local entry, ttl, token, leaseTtl = '', 0, '', 0
local stored = redis.pcall('GET', key)
if type(stored) == 'string' then
  local holder, leaseEnd, entryEnd, rest = string.match(stored, '^L(%w+) (%d+) (%d+)\n()')
  if holder then
    entry, ttl, token, leaseTtl = string.sub(stored, rest), entryEnd - now, holder, leaseEnd - now
  else
    entry, ttl = stored, redis.call('PTTL', key)
  end
  if ttl <= 0 then entry, ttl = '', 0 end
  if leaseTtl <= 0 then token, leaseTtl = '', 0 end
end

local function whole(number)
  return string.format('%d', number)
end

local function save()
  if token ~= '' then
    local lease = 'L' .. token .. ' ' .. whole(now + leaseTtl) .. ' ' .. whole(now + ttl) .. '\n'
    redis.call('SET', key, lease .. entry, 'PX', whole(math.max(ttl, leaseTtl)))
  elseif ttl > 0 then
    redis.call('SET', key, entry, 'PX', whole(ttl))
  else
    redis.call('DEL', key)
  end
end

-- A value's grace, idle time and last moment, and where its tags begin. Nil if it is no value.
local function timing(value)
  local grace, idle, last, rest = string.match(value, '^V(%d*),(%d*),(%d*)()')
  return rest and (tonumber(grace) or 0), tonumber(idle), tonumber(last), rest
end

local function endAt(moment)
  local head, rest = string.match(entry, '^(V%d*,%d*,)%d*()')
  entry = head .. whole(moment) .. string.sub(entry, rest)
end

local function state()
  return {entry, ttl, token}
end

local operations = {}

-- A sliding value is extended only if it would gain more than `slack`, a share of its idle time.
function operations.read(slack)
  local grace, idle, last = timing(entry)
  if idle and ttl > grace then
    local extended = math.min(idle, (last or math.huge) - now) + grace
    if extended > ttl + idle * slack then
      ttl = extended
      if token == '' then redis.call('PEXPIRE', key, whole(ttl)) else save() end
    end
  end
  return state()
end

-- Takes the lease, unless it is held or the entry is newer than the one that the caller has seen.
function operations.claim(mine, millis, seen, seenTtl)
  local free = token == '' or string.sub(token, 1, 1) == 'w'
  if free and (entry == '' or (entry == seen and ttl <= tonumber(seenTtl))) then
    token, leaseTtl = mine, tonumber(millis)
    save()
  end
  return state()
end

function operations.seize(mine, millis)
  token, leaseTtl = mine, tonumber(millis)
  save()
  return state()
end

-- Any token serves to notice a later write, so one that is there is shared.
function operations.watch(mine, millis)
  return token == '' and operations.seize(mine, millis) or state()
end

function operations.renew(mine, millis)
  if token ~= mine then return 0 end
  leaseTtl = tonumber(millis)
  save()
  return 1
end

function operations.release(mine)
  if token ~= mine then return 0 end
  token = ''
  save()
  return 1
end

-- With an empty token, this and `update` write whoever holds the lease.
function operations.store(mine, new, millis, maxAge)
  if mine ~= '' and token ~= mine then return 0 end
  entry, ttl, token = new, tonumber(millis), ''
  if maxAge ~= '0' then endAt(now + maxAge) end
  save()
  return 1
end

-- What cannot be updated (a load, "not found", a stale value) is out of date now, and is removed.
function operations.update(mine, new)
  local grace, _, _, oldTags = timing(entry)
  local updated = grace and ttl > grace and (mine == '' or token == mine)
  if updated then
    entry = string.sub(entry, 1, oldTags - 1) .. string.sub(new, (select(4, timing(new))))
  else
    ttl = 0
  end
  token = ''
  save()
  return updated and 1 or 0
end

function operations.shorten(millis)
  local grace, idle = timing(entry)
  local shorter = millis + (grace or 0)
  if shorter >= ttl then return 0 end
  if idle then endAt(now + millis) end
  ttl, token = shorter, ''
  save()
  return 1
end

return operations[ARGV[1]](unpack(ARGV, 2))
