-- Every step of taking jobs out. Each is atomic, and leaves each job in exactly one key.
-- KEYS[1] is the hash that says how far the work is and who does it, KEYS[2] the set of all such work.
-- ARGV: the step, the caller's random name, the lease in milliseconds, then the step's own.
local state, all = KEYS[1], KEYS[2]
local step, caller = ARGV[1], ARGV[2]

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local owner, leased, phase = unpack(redis.call('HMGET', state, 'owner', 'leased', 'phase'))
local free = not owner or tonumber(leased) < now

if step == 'reserve' then
  if owner and not (free and phase == 'RESERVED') then
    return false
  end
elseif step == 'adopt' then
  if not owner or not free then
    return false
  end
elseif owner ~= caller then
  return false
end

-- A Redis at its memory limit lets a script go on once it has written, and that is when jobs most need removing.
redis.call('HDEL', state, '')
redis.call('HSET', state, 'owner', caller, 'leased', string.format('%d', now + ARGV[3]))

local function push(key, jobs)
  if #jobs > 0 then
    redis.call('LPUSH', key, unpack(jobs))
  end
end

if step == 'reserve' then
  redis.call('HSET', state, 'token', ARGV[5], 'plan', ARGV[6], 'phase', 'RESERVED', 'census', '', 'taken', 0, 'released', 0)
  redis.call('SADD', all, ARGV[4])
  return redis.call('HGETALL', state)

elseif step == 'adopt' then
  return redis.call('HGETALL', state)

elseif step == 'stage' then -- KEYS: queue, unsorted
  if redis.call('EXISTS', KEYS[3]) == 1 then
    redis.call('RENAME', KEYS[3], KEYS[4])
  end
  redis.call('HSET', state, 'phase', 'STAGED')

elseif step == 'sort' then -- KEYS: unsorted, kept, taken. ARGV: census, a letter for each job from the oldest on
  local marks = ARGV[5]
  local jobs = redis.call('LRANGE', KEYS[3], -#marks, -1)
  local kept, taken, keptCount, takenCount = {}, {}, 0, 0
  local byte, count = string.byte, #jobs
  for i = 1, count do
    if byte(marks, i) == 116 then -- t
      takenCount = takenCount + 1
      taken[takenCount] = jobs[count + 1 - i]
    else
      keptCount = keptCount + 1
      kept[keptCount] = jobs[count + 1 - i]
    end
  end
  push(KEYS[4], kept)
  push(KEYS[5], taken)
  redis.call('LTRIM', KEYS[3], 0, -count - 1)
  redis.call('HSET', state, 'census', ARGV[4])
  redis.call('HINCRBY', state, 'taken', takenCount)

elseif step == 'merge' then -- KEYS: queue, kept. ARGV: how many arrivals to move at most
  -- Jobs that arrived meanwhile go behind the kept ones, which then become the queue again.
  if redis.call('EXISTS', KEYS[4]) == 1 then
    for _ = 1, tonumber(ARGV[4]) do
      if not redis.call('RPOPLPUSH', KEYS[3], KEYS[4]) then
        break
      end
    end
    if redis.call('EXISTS', KEYS[3]) == 1 then
      return 0
    end
    redis.call('RENAME', KEYS[4], KEYS[3])
  end
  redis.call('HSET', state, 'phase', 'MERGED')

elseif step == 'take' then -- KEYS: set, taken. ARGV: members
  -- Sidekiq may have moved a member since it was read.
  local count = 0
  for i = 4, #ARGV do
    local score = redis.call('ZSCORE', KEYS[3], ARGV[i])
    if score then
      count = count + redis.call('ZADD', KEYS[4], score, ARGV[i])
      redis.call('ZREM', KEYS[3], ARGV[i])
    end
  end
  redis.call('HINCRBY', state, 'taken', count)
  return count

elseif step == 'phase' then -- ARGV: phase, census
  redis.call('HSET', state, 'phase', ARGV[4], 'census', ARGV[5])

elseif step == 'release' then -- KEYS: taken, then deliver's. ARGV: how many, then deliver's
  deliver(4, 5)
  if redis.call('TYPE', KEYS[3]).ok == 'zset' then
    redis.call('ZREMRANGEBYRANK', KEYS[3], 0, ARGV[4] - 1)
  else
    redis.call('LTRIM', KEYS[3], 0, -ARGV[4] - 1)
  end
  redis.call('HINCRBY', state, 'released', ARGV[4])

elseif step == 'hold' then
  return 1

elseif step == 'finish' then
  redis.call('DEL', state)
  redis.call('SREM', all, ARGV[4])
end
return 1
