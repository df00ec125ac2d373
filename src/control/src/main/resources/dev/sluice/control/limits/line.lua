-- 1 if a quota's last turn is still to come or passed only lately, else 0. KEYS: its state. ARGV: how lately.
local tail = tonumber(redis.call('HGET', KEYS[1], 'tail')) or 0
return tail > redis.call('TIME')[1] * 1000 - ARGV[1] and 1 or 0
