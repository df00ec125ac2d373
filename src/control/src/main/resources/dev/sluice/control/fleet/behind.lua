-- The number of processes if all have a revision; else -1 if one that is in touch lacks it, or -2 if only silent ones do.
-- KEYS: seen, revisions. ARGV: revision, in touch since, forget before.
local behind = redis.call('ZCOUNT', KEYS[2], '-inf', '(' .. ARGV[1])
if behind == 0 then
  return redis.call('ZCOUNT', KEYS[1], '(' .. ARGV[3], '+inf')
end
local batch = 100
for offset = 0, behind - 1, batch do
  for _, instance in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', '(' .. ARGV[1], 'LIMIT', offset, batch)) do
    if tonumber(redis.call('ZSCORE', KEYS[1], instance) or 0) >= tonumber(ARGV[2]) then
      return -1
    end
  end
end
return -2
