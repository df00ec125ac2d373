-- Puts back some of an archive's jobs if they are next in turn, and returns how many are back in all.
-- KEYS: that count, then deliver's. ARGV: how many come before these, how many these are, then deliver's.
local back = tonumber(redis.call('GET', KEYS[1]) or 0)
if back ~= tonumber(ARGV[1]) then
  return back
end
deliver(2, 3)
return redis.call('INCRBY', KEYS[1], ARGV[2])
