local function show(v, depth)
  local kind = type(v)
  if kind == 'number' then return v ~= v and 'nan' or string.format('%.17g', v) end
  if kind == 'string' then return '"' .. v .. '"' end
  if kind ~= 'table' then return (kind == 'boolean' or kind == 'nil') and tostring(v) or kind end
  if depth > 5 then return '...' end
  local fields = {}
  for key, value in pairs(v) do
    fields[#fields + 1] = show(key, depth + 1) .. '=' .. show(value, depth + 1)
  end
  table.sort(fields)
  return '{' .. table.concat(fields, ',') .. '}'
end
local outcomes = {}
local function record(...)
  local shown = {}
  for i = 1, select('#', ...) do shown[i] = show((select(i, ...)), 0) end
  -- The sign of a NaN depends on the processor.
  outcomes[#outcomes + 1] = table.concat(shown, ' '):gsub('%-nan', 'nan')
end
