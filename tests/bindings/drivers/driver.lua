-- The Lua side of tests/bindings/test_bindings.py, which describes the commands.
local rtsstats = require("rtsstats")
local command, target = arg[1], arg[2]
local pid = math.tointeger(tonumber(target))

local function open()
  return pid and rtsstats.attach(pid) or rtsstats.open_file(target)
end

local function show(name, ...)
  local words = { name }
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    words[i + 1] = value == nil and "-" or math.type(value) == "float" and ("%.17e"):format(value) or tostring(value)
  end
  print(table.concat(words, " "))
end

local function resident_kib()
  collectgarbage()
  local status <close> = io.open("/proc/self/status")
  return tonumber(status:read("a"):match("VmRSS:%s*(%d+)"))
end

local commands = {}

function commands.sample()
  local source <close> = open()
  local stats = source:read()
  local whole = stats:totable()
  for _, field in ipairs(rtsstats.fields()) do
    local member = field.name:match("^gc%.(.*)")
    local direct, listed = (member and stats.gc or stats)[member or field.name], (member and whole.gc or whole)[member or field.name]
    show(field.name, direct, listed, rtsstats.peek(stats:bytes(), field.name), rtsstats.offsetof(field.name))
  end
  for name, value in pairs(stats:gcstats()) do
    show("old:" .. name, value)
  end
  show("version", stats.runtime_version)
  show("size", rtsstats.sizeof("rtss_stats"), rtsstats.constant("RTSS_TIME_RESOLUTION"))
  show("member", rtsstats.offsetof("rtss_error.message"), rtsstats.sizeof("rtss_error.message"))
end

function commands.delta()
  local source <close> = open()
  local before = source:read()
  print("ready")
  io.stdout:flush()
  io.read()
  local delta = source:read() - before
  show("delta", delta.gcs, delta.sampled_ns, delta:rate("gcs"), delta:rate("share_passes"))
end

function commands.table()
  local source <close> = open()
  local census = source:table("heap", { live = true })
  local first, path = census.rows[1], source:table("retainers", { of = "I#" }).rows[1].path
  show("table", census.method, census.total_bytes, first.name, first.count, first.space, #path)
end

function commands.counters()
  local recorder <close> = rtsstats.recorder("host")
  recorder:set_user_counter(7, math.mininteger + 1)
  recorder:add_user_counter(7, 2)
  local own <close> = rtsstats.open_self()
  show("counters", own:read():user_counter(7), own:read().user_counter_0)
end

function commands.misuse()
  local stats, closed
  do
    local source <close> = open()
    stats, closed = source:read(), source
  end
  for name, attempt in pairs({
    type = function() rtsstats.attach("one") end,
    field = function() return stats.gcz end,
    dead = function() rtsstats.attach(2147483647) end,
    closed = function() closed:read() end,
    order = function() return stats - 1 end,
    short = function() rtsstats.peek("x", "gcs") end,
    rate = function() stats:rate("gcs") end,
    counter = function() rtsstats.recorder("misused"):set_user_counter(8, 1) end,
    option = function() rtsstats.attach(pid, { runtime = "jvm" }) end,
  }) do
    local succeeded, message = pcall(attempt)
    show(name, succeeded and "succeeded" or "error", message)
  end
end

function commands.churn()
  local source <close> = open()
  for _ = 1, 2 do
    for _ = 1, 1000000 do
      assert(source:read().gcs)
    end
    show("resident", resident_kib())
  end
  for _ = 1, 400 do
    open()
    collectgarbage()
  end
  show("unclosed", "collected")
end

function commands.contend()
  local guard = setmetatable({}, {
    __gc = function(self)
      self.source:close()
      show("reader", select(2, pcall(self.source.read, self.source)))
      show("writer", select(2, pcall(self.recorder.add_user_counter, self.recorder, 0, 1)))
    end,
  })
  guard.source, guard.recorder = open(), rtsstats.recorder("contended")
  guard = nil
  collectgarbage()
end

function commands.time()
  local source <close> = open()
  local best = math.huge
  for _ = 1, 30 do
    local start = os.clock()
    for _ = 1, 5000 do
      assert(source:read().gcs)
    end
    best = math.min(best, (os.clock() - start) / 5000 * 1e9)
  end
  show("read", best)
end

commands[command]()
