-- Adds rows of figures to a minute's sums. KEYS: the minute. ARGV: the rows, most names, milliseconds to live.
local minute = KEYS[1]
for _, row in ipairs(cjson.decode(ARGV[1])) do
  local stored = redis.call('HGET', minute, row.name)
  if stored then
    local sum = cjson.decode(stored)
    row.jobs = row.jobs + sum.jobs
    row.failed = row.failed + sum.failed
    row.millis = row.millis + sum.millis
    row.maxMillis = math.max(row.maxMillis, sum.maxMillis)
    -- Every process reads the same queue, so depths are replaced, not added.
    if sum.depthAtMillis > row.depthAtMillis then
      row.depth, row.depthAtMillis = sum.depth, sum.depthAtMillis
    end
  end
  if stored or redis.call('HLEN', minute) < tonumber(ARGV[2]) then
    redis.call('HSET', minute, row.name, cjson.encode(row))
  end
end
redis.call('PEXPIRE', minute, ARGV[3])
