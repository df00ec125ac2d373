-- The rows of several minutes. KEYS: the minutes.
local rows = {}
for _, minute in ipairs(KEYS) do
  for _, row in ipairs(redis.call('HVALS', minute)) do
    rows[#rows + 1] = row
  end
end
return rows
