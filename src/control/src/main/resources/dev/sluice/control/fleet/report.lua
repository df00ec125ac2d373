-- Records one report, and answers 1 if any replica has had its batch before. KEYS: seen, revisions, processes.
-- ARGV: instance, now, forget before, revision number, name, ran, deferred, dropped, leaving, most processes, batch.
local seen, revisions, processes = KEYS[1], KEYS[2], KEYS[3]
local instance = ARGV[1]

local function forget(id)
  redis.call('ZREM', seen, id)
  redis.call('ZREM', revisions, id)
  redis.call('HDEL', processes, id)
end

for _, gone in ipairs(redis.call('ZRANGEBYSCORE', seen, '-inf', ARGV[3], 'LIMIT', 0, 100)) do
  forget(gone)
end
-- Reports come over several connections, so one can arrive after the goodbye that followed it.
local goodbye = processes .. ':left:' .. instance
if ARGV[9] == 'true' then
  forget(instance)
  redis.call('SET', goodbye, ARGV[2], 'PX', 10000)
  return
end
if tonumber(ARGV[2]) <= (tonumber(redis.call('GET', goodbye)) or 0) then
  return
end

local stored = redis.call('HGET', processes, instance)
if not stored and redis.call('ZCARD', seen) >= tonumber(ARGV[10]) then
  return
end
local process = stored and cjson.decode(stored) or { ran = 0, deferred = 0, dropped = 0 }
local repeated = process.batch == ARGV[11]
process.name, process.batch = ARGV[5], ARGV[11]
if not repeated then
  process.ran = process.ran + ARGV[6]
  process.deferred = process.deferred + ARGV[7]
  process.dropped = process.dropped + ARGV[8]
end
redis.call('HSET', processes, instance, cjson.encode(process))
redis.call('ZADD', seen, ARGV[2], instance)
redis.call('ZADD', revisions, ARGV[4], instance)
return repeated and 1 or 0
