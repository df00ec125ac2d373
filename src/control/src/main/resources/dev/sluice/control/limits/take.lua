-- Asks for one job's permit. KEYS: the quota's state, its turns, its permits.
-- ARGV: milliseconds between jobs or 0, concurrency or 0, job id, permit, in turn, patience, waited so far, lease.
-- Answers { 'start', wait, moment }, { 'again', wait }, { 'turn', delay }, { 'far' } or { 'held' }.
local state, turns, permits = KEYS[1], KEYS[2], KEYS[3]
local interval, concurrency, job, permit = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3], ARGV[4]
local in_turn, patience, waited, lease = ARGV[5] == 'true', tonumber(ARGV[6]), tonumber(ARGV[7]), tonumber(ARGV[8])

-- An engine's poll brings jobs back this much before or after their time.
local EARLY, LATE = 15000, 20000
-- A burst is waited out for this long, and a longer one goes to the line.
local BURST = 1000
-- A moment that has passed this lately can still be used.
local SLACK = 10
local HORIZON = 300000
-- Late jobs that wait for their moments let a queue move no faster than the clock, so it would never catch up. While
-- starts follow each other with no gap, the lateness is not a poll's, and ever less of it is waited for. A job that is
-- later than that waits only long enough to leave no moment unused.
local GAP, TIGHTENING, LEAST_LATE, OVERDUE_PATIENCE = 1000, 0.3, 3000, 50

local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local stored = redis.call('HMGET', state, 'interval', 'next', 'tail', 'busySince', 'grantedAt', 'hold', 'steadySince')
local next_at, tail = tonumber(stored[2]) or 0, tonumber(stored[3]) or 0
local busy_since, granted_at = tonumber(stored[4]) or 0, tonumber(stored[5]) or 0
local steady_since = now - math.max(next_at, granted_at) <= GAP and tonumber(stored[7]) or now
if tonumber(stored[1]) ~= interval then
  next_at, tail = math.min(next_at, now + interval), 0
end
-- How often a permit comes free.
local freeing = concurrency > 0 and (tonumber(stored[6]) or 0) / concurrency or 0

local function answer(reply)
  redis.call('HSET', state, 'interval', interval, 'next', next_at, 'tail', tail, 'busySince', busy_since, 'grantedAt', granted_at,
    'steadySince', steady_since)
  redis.call('PEXPIRE', state, math.ceil(math.max(next_at, tail, now) - now) + HORIZON)
  return reply
end

-- A job whose turn has come may keep its thread, since it is one of just enough. A flood may not: it would take them all.
local turn = job ~= '' and tonumber(redis.call('ZSCORE', turns, job))
if not in_turn then
  patience = 0
elseif not (turn and turn >= now - LATE and turn <= now + EARLY) then
  local brief = tail <= now and (busy_since == 0 or now - busy_since < BURST)
  patience = brief and math.min(patience, BURST) or 0
elseif now - turn > math.max(LEAST_LATE, LATE - TIGHTENING * (now - steady_since)) then
  patience = math.min(patience, OVERDUE_PATIENCE)
end
patience = math.max(0, patience - waited)

local full = false
if concurrency > 0 then
  redis.call('ZREMRANGEBYSCORE', permits, '-inf', now)
  redis.call('ZREM', permits, permit)
  full = redis.call('ZCARD', permits) >= concurrency
end
local moment = math.max(next_at, now - SLACK)
local wait = math.max(0, moment - now)
if not full and wait == 0 then
  busy_since = 0
elseif busy_since == 0 then
  busy_since = now
end

if wait <= patience then
  if not full then
    next_at, granted_at = moment + interval, now
    if concurrency > 0 then
      redis.call('ZADD', permits, now + wait + lease, permit)
      redis.call('PEXPIRE', permits, 2 * lease)
    end
    return answer({ 'start', math.floor(wait), interval > 0 and math.floor(now + wait) or 0 })
  end
  if patience > 0 and freeing <= BURST and now - granted_at < 2 * BURST then
    return answer({ 'again', math.ceil(math.min(patience, math.max(20, math.min(250, freeing * concurrency / 2)))) })
  end
end

if not in_turn then
  return answer({ 'held' })
end
if not (turn and turn > now) then
  -- How long jobs take is a guess, and a line that is too slow would leave permits idle.
  local spacing = math.max(interval, concurrency > 0 and math.max(5, math.min(0.9 * freeing, BURST)) or 0)
  turn = math.max(tail + spacing, next_at, now + BURST)
  if turn > now + HORIZON then
    return answer({ 'far' })
  end
  tail = turn
  if job ~= '' then
    redis.call('ZREMRANGEBYSCORE', turns, '-inf', now - LATE)
    redis.call('ZADD', turns, turn, job)
    redis.call('PEXPIRE', turns, HORIZON + LATE)
  end
end
return answer({ 'turn', math.ceil(turn - now) })
