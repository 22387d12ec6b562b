-- Shortens a key's TTL, but only if it has one. Returns 1 if it did, and 0 if not.
--
--   valkey-cli --eval examples/shorten.lua session:42 , 120000
--
-- KEYS[1] is the key, and ARGV[1] the new TTL in milliseconds.
local wanted = tonumber(ARGV[1])
if not wanted then
  return redis.error_reply('ERR the TTL must be a number of milliseconds')
end
local remaining = redis.call('PTTL', KEYS[1])
if remaining > 0 and wanted < remaining then
  return redis.call('PEXPIRE', KEYS[1], wanted)
end
return 0
