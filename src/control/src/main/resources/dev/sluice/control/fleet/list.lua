-- The number of processes, then instance, last report, revision and details of each one that is below a revision.
-- KEYS: seen, revisions, processes. ARGV: revision, forget before.
local rows = { redis.call('ZCOUNT', KEYS[1], '(' .. ARGV[2], '+inf') }
local below = redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', '(' .. ARGV[1], 'WITHSCORES')
for i = 1, #below, 2 do
  local seen = redis.call('ZSCORE', KEYS[1], below[i])
  local details = redis.call('HGET', KEYS[3], below[i])
  if seen and details and tonumber(seen) > tonumber(ARGV[2]) then
    rows[#rows + 1] = { below[i], seen, below[i + 1], details }
  end
end
return rows
