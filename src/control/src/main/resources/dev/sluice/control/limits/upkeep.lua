-- Carries out a list of steps, and answers with the number of processes for each 'use'.
-- KEYS: two for each step. ARGV: three for each step, which are its name, a member and a number.
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local counts = {}

local function keep(set, member, millis)
  local added = redis.call('ZADD', set, now + millis, member)
  redis.call('PEXPIRE', set, 2 * millis)
  return added
end

for i = 1, #ARGV / 3 do
  local first, second = KEYS[2 * i - 1], KEYS[2 * i]
  local step, member, number = ARGV[3 * i - 2], ARGV[3 * i - 1], tonumber(ARGV[3 * i])
  if step == 'use' then
    redis.call('ZREMRANGEBYSCORE', first, '-inf', now)
    keep(first, member, number)
    counts[#counts + 1] = redis.call('ZCARD', first)
  elseif step == 'hold' then
    keep(first, member, number)
  elseif step == 'release' then
    if redis.call('ZREM', first, member) == 1 and number >= 0 and redis.call('EXISTS', second) == 1 then
      local usual = tonumber(redis.call('HGET', second, 'hold')) or number
      redis.call('HSET', second, 'hold', 0.9 * usual + 0.1 * number)
    end
  elseif step == 'waiting' then
    -- A job that is not known by its id may be one of those that were admitted with none.
    if keep(first, member, number) == 1 then
      redis.call('ZPOPMIN', second)
    end
  elseif step == 'gone' then
    if redis.call('ZREM', first, member) == 0 then
      redis.call('ZPOPMIN', second)
    end
  elseif step == 'free' and redis.call('GET', first) == member then
    redis.call('DEL', first)
  end
end
return counts
