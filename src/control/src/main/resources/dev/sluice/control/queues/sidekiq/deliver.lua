-- Adds jobs to queues and sorted sets. From KEYS[firstKey] on: the set of queue names, then the destinations.
-- From ARGV[firstArg] on, three for each job: its destination's number (negative for a queue), the queue's
-- name or the score, and the job.
local function deliver(firstKey, firstArg)
  local isQueue, named = {}, {}
  -- Redis does not roll a script back, so whatever could fail is looked at before the first write.
  for i = firstArg, #ARGV, 3 do
    local number = tonumber(ARGV[i])
    if isQueue[number] == nil then
      isQueue[number] = number < 0
      local found = redis.call('TYPE', KEYS[firstKey + math.abs(number)]).ok
      if found ~= 'none' and found ~= (number < 0 and 'list' or 'zset') then
        error({ err = 'WRONGTYPE the destination is a ' .. found })
      end
    end
  end
  for i = firstArg, #ARGV, 3 do
    local number = tonumber(ARGV[i])
    if number > 0 then
      redis.call('ZADD', KEYS[firstKey + number], ARGV[i + 1], ARGV[i + 2])
    else
      if not named[number] then
        named[number] = redis.call('SADD', KEYS[firstKey], ARGV[i + 1])
      end
      redis.call('LPUSH', KEYS[firstKey - number], ARGV[i + 2])
    end
  end
end

