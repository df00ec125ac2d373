-- Checks one enqueue, and books it only if every check passes. KEYS: the unique key, the pace, the backlog, its jobs with no id.
-- ARGV: holder or '', the key's life, milliseconds between jobs or 0, burst in milliseconds, largest backlog or 0, job id,
-- a random id, how long a job counts unseen.
-- Answers { 'accept' }, { 'duplicate' }, { 'full' } or { 'fast', delay }.
local unique, pace, backlog, unnamed = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local holder, interval, burst, largest, job = ARGV[1], tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[6]
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000

if holder ~= '' then
  local other = redis.call('GET', unique)
  if other and other ~= holder then
    return { 'duplicate' }
  end
end
if largest > 0 and not redis.call('ZSCORE', backlog, job) then
  redis.call('ZREMRANGEBYSCORE', backlog, '-inf', now)
  redis.call('ZREMRANGEBYSCORE', unnamed, '-inf', now)
  if redis.call('ZCARD', backlog) + redis.call('ZCARD', unnamed) >= largest then
    return { 'full' }
  end
end
if interval > 0 then
  local moment = math.max(now, tonumber(redis.call('GET', pace)) or 0)
  if moment - now > burst then
    return { 'fast', math.ceil(moment - now - burst) }
  end
  redis.call('SET', pace, moment + interval, 'PX', math.ceil(moment + interval - now) + 1)
end

if holder ~= '' then
  redis.call('SET', unique, holder, 'PX', ARGV[2])
end
if largest > 0 then
  local set = job == '' and unnamed or backlog
  redis.call('ZADD', set, now + ARGV[8], job == '' and ARGV[7] or job)
  redis.call('PEXPIRE', set, ARGV[8])
end
return { 'accept' }
