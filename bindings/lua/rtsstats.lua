-- SPDX-License-Identifier: BSD-3-Clause
--- The GC statistics of a running program. An absent field is nil.
local core = require("rtsstats.core")

local rtsstats = {}

local function expect(value, kind, name)
  if (math.type(value) or type(value)) ~= kind then
    error(("rtsstats: %s must be of type %s, not %s"):format(name, kind, math.type(value) or type(value)), 3)
  end
  return value
end

-- Descriptors

--- A list of the fields, each with name, offset, type, unit, kind and doc.
function rtsstats.fields()
  local fields = {}
  for i = 1, core.field_count() do
    fields[i] = {}
    for _, property in ipairs({ "name", "offset", "type", "unit", "kind", "doc" }) do
      fields[i][property] = core.field_property(i - 1, property)
    end
  end
  return fields
end

function rtsstats.sizeof(name)
  return core.size_of(expect(name, "string", "the name"))
end

function rtsstats.offsetof(name)
  return core.offset_of(expect(name, "string", "the name"))
end

function rtsstats.constant(name)
  return core.constant(expect(name, "string", "the name"))
end

--- A field of the C struct in a string, such as stats:bytes() gives.
function rtsstats.peek(bytes, name)
  return core.peek(expect(bytes, "string", "the sample"), core.field_index(expect(name, "string", "the name")))
end

local top_fields, gc_fields = {}, {}
for i, field in ipairs(rtsstats.fields()) do
  local member = field.name:match("^gc%.(.*)")
  local fields = member and gc_fields or top_fields
  fields[member or field.name] = i - 1
end

-- Samples. These two keys keep their contents apart from the fields' names.

local BYTES, VERSION = {}, {}

local function refuse_change()
  error("rtsstats: a sample cannot be changed", 2)
end

local function unknown(name)
  error(("rtsstats: there is no field '%s': rtsstats.fields() lists them"):format(tostring(name)), 3)
end

local function values_of(bytes, fields)
  local values = {}
  for name, index in pairs(fields) do
    values[name] = core.get(bytes, index)
  end
  return values
end

local GCDetails = { __name = "rtsstats.GCDetails", __newindex = refuse_change }

function GCDetails:__index(name)
  return core.get(self[BYTES], gc_fields[name] or unknown(name))
end

local Stats = { __name = "rtsstats.Stats", __newindex = refuse_change }
local methods = {}

local function new_stats(bytes, version)
  return setmetatable({ [BYTES] = bytes, [VERSION] = version or false }, Stats)
end

local function bytes_of(stats)
  if getmetatable(stats) ~= Stats then
    error("rtsstats: expected a sample, got " .. type(stats), 3)
  end
  return stats[BYTES]
end

function Stats:__index(name)
  local index = top_fields[name]
  if index then
    return core.get(self[BYTES], index)
  elseif name == "gc" then
    return setmetatable({ [BYTES] = self[BYTES] }, GCDetails)
  elseif name == "runtime_version" then
    return self[VERSION] or nil
  end
  return methods[name] or unknown(name)
end

--- after - before: each counter holds its rise, and sampled_ns the interval.
function Stats.__sub(after, before)
  return new_stats(core.delta(bytes_of(before), bytes_of(after)), after[VERSION])
end

--- Of a delta: a counter's rise per second.
function methods:rate(name)
  return core.rate(bytes_of(self), core.field_index(expect(name, "string", "the name")))
end

--- User counter 0 to 7.
function methods:user_counter(index)
  return core.get(bytes_of(self), core.field_index("user_counter_" .. expect(index, "integer", "the index")))
end

--- A plain table of the fields that are present, with gc nested.
function methods:totable()
  local values = values_of(bytes_of(self), top_fields)
  values.gc = values_of(self[BYTES], gc_fields)
  values.runtime_version = self.runtime_version
  return values
end

--- The C struct rtss_stats, as a string.
function methods:bytes()
  return bytes_of(self)
end

--- Deprecated: a table of the fields of GHC's old GCStats.
function methods:gcstats()
  warn("rtsstats: gcstats() is deprecated: use the fields of the sample")
  local old, i = {}, 0
  while core.old_name(i) do
    old[core.old_name(i)] = core.old_value(bytes_of(self), i)
    i = i + 1
  end
  return old
end

-- Sources and recorders

local function closable(name)
  local class = { __name = name }
  class.__index = class
  function class:close()
    core.close(expect(self, "table", "self").handle)
  end
  class.__close = class.close
  -- The handle is freed next, and another object's finaliser may still call this one after that.
  function class:__gc()
    self.handle = nil
  end
  return class
end

local Source = closable("rtsstats.Source")

function Source:read()
  if getmetatable(self) ~= Source then
    error("rtsstats: call this as source:read()", 2)
  end
  return new_stats(core.read(self.handle), self.runtime_version)
end

local function check_options(options, kinds)
  for name, value in pairs(expect(options, "table", "the options")) do
    expect(value, kinds[name] or error("rtsstats: there is no option " .. tostring(name), 4), name)
  end
  return options
end

local function table_values(made, of_summary, row)
  local values, i = {}, 0
  while core.table_name(made, of_summary, i) do
    local name = core.table_name(made, of_summary, i)
    values[name], i = core.table_value(made, name, row), i + 1
  end
  return values
end

local SETTERS = { boolean = core.set_flag, integer = core.set_number, string = core.set_text }

--- The table with this name, such as "heap": its summary values, and a list `rows`.
--- The options are the members of rtss_table_options, and its flags as in { live = true }.
function Source:table(name, options)
  local chosen = core.table_options()
  for option, value in pairs(expect(options or {}, "table", "the options")) do
    local kind = math.type(value) or type(value)
    local set = SETTERS[kind] or error(("rtsstats: the option %s cannot be a %s"):format(option, kind), 2)
    set(chosen, tostring(option), value)
  end
  local made = core.read_table(expect(self, "table", "self").handle, expect(name, "string", "the name"), chosen)
  local result = table_values(made, true, 0)
  result.rows = {}
  for row = 1, core.table_rows(made) do
    result.rows[row] = table_values(made, false, row - 1)
  end
  core.close(made)
  return result
end

local SOURCE_OPTIONS = { os_fields = "boolean", runtime = "string", ghc_layout = "string", recorder = "string" }

local function open(path, pid, options)
  local o = check_options(options or {}, SOURCE_OPTIONS)
  local is_self = not path and not pid
  local handle = core.open(path, pid or 0, is_self, o.os_fields or false, o.runtime, o.ghc_layout, o.recorder)
  return setmetatable({ handle = handle, runtime_version = core.version(handle) }, Source)
end

--- The runtime in another process. The options are os_fields, runtime, ghc_layout and recorder.
function rtsstats.attach(pid, options)
  return open(nil, expect(pid, "integer", "the pid"), options)
end

--- The runtime in this process.
function rtsstats.open_self(options)
  return open(nil, nil, options)
end

--- A runtime's saved statistics file.
function rtsstats.open_file(path)
  if expect(path, "string", "the path"):find("\0", 1, true) then
    error("rtsstats: the path has a NUL in it", 2)
  end
  return open(path)
end

local Recorder = closable("rtsstats.Recorder")

function Recorder:set_user_counter(index, value)
  core.change_counter(self.handle, expect(index, "integer", "the index"), expect(value, "integer", "the value"), false)
end

function Recorder:add_user_counter(index, amount)
  core.change_counter(self.handle, expect(index, "integer", "the index"), expect(amount, "integer", "the amount"), true)
end

--- A recorder for this process's user counters. With { export = true }, others can read it.
function rtsstats.recorder(name, options)
  local export = check_options(options or {}, { export = "boolean" }).export or false
  return setmetatable({ handle = core.create_recorder(expect(name, "string", "the name"), export) }, Recorder)
end

return rtsstats
