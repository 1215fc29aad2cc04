# frozen_string_literal: true

# The Ruby side of tests/bindings/test_bindings.py, which describes the commands.
require "rtsstats"

COMMAND, TARGET = ARGV
PID = Integer(TARGET, exception: false)
$stdout.sync = true

def open_target(&block) = PID ? Rtsstats.attach(PID, &block) : Rtsstats.open_file(TARGET, &block)
def show(name, *values) = puts([name, *values.map { _1.nil? ? "-" : _1 }].join(" "))

def sample
  stats = open_target(&:read)
  whole = stats.to_h
  Rtsstats.fields.map(&:name).each do |name|
    path = name.split(".").map(&:to_sym)
    show(name, stats[name], whole.dig(*path), Rtsstats.peek(stats.bytes, name), Rtsstats.offsetof(name))
  end
  stats.gcstats.compact.each { |name, value| show("old:#{name}", value) }
  show("version", stats.runtime_version)
  show("size", Rtsstats.sizeof("rtss_stats"), Rtsstats.constant("RTSS_TIME_RESOLUTION"))
  show("member", Rtsstats.offsetof("rtss_error.message"), Rtsstats.sizeof("rtss_error.message"))
end

def delta
  open_target do |source|
    before = source.read
    puts "ready"
    $stdin.gets
    delta = source.read - before
    show("delta", delta.gcs, delta.sampled_ns, delta.rate(:gcs), delta.rate(:share_passes))
  end
end

def table
  open_target do |source|
    census = source.table(:heap, live: true)
    path = source.table(:retainers, of: "I#")[:rows][0][:path]
    show("table", census[:method], census[:total_bytes], *census[:rows][0].values_at(:name, :count, :space), path.size)
  end
end

def counters
  Rtsstats.recorder("host") do |recorder|
    recorder.set_user_counter(7, -2**63 + 1)
    recorder.add_user_counter(7, 2)
    stats = Rtsstats.open_self(&:read)
    show("counters", stats.user_counter(7), stats.user_counter_0)
  end
end

def misuse
  stats, closed = open_target { [_1.read, _1] }
  { type: -> { Rtsstats.attach("one") }, field: -> { stats[:gcz] },
    dead: -> { Rtsstats.attach(2**31 - 1) }, closed: -> { closed.read }, order: -> { stats - 1 },
    short: -> { Rtsstats.peek("x", :gcs) }, rate: -> { stats.rate(:gcs) },
    counter: -> { Rtsstats.recorder("misused").set_user_counter(8, 1) },
    option: -> { Rtsstats.attach(PID, runtime: :jvm) } }.each do |name, attempt|
    attempt.call
    show(name, "succeeded")
  rescue StandardError => e
    show(name, "error", e.class, e.message)
  end
end

def churn
  open_target do |source|
    2.times do
      1_000_000.times { source.read.gcs or raise }
      GC.start
      show("resident", File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1])
    end
  end
  400.times do |i|
    open_target
    GC.start if (i % 10).zero?
  end
  show("unclosed", "collected")
end

def until_closed(name)
  loop { yield }
rescue ArgumentError => e
  show(name, e.message)
end

def contend
  source = open_target
  recorder = Rtsstats.recorder("contended", export: true)
  use = -> { source.read && recorder.add_user_counter(0, 1) }
  threads = [Thread.new { until_closed("reader") { source.read && Thread.pass } },
             Thread.new { until_closed("writer") { recorder.add_user_counter(0, 1) || Thread.pass } }]
  30.times do
    child = fork do
      use.call
      [source, recorder].each(&:close)
      exit!(0)
    end
    raise "a child failed" unless Process.wait2(child)[1].success?
  end
  trap("USR1") { [source, recorder].each(&:close) }
  Process.kill("USR1", Process.pid)
  threads.each(&:join)
end

def time
  open_target do |source|
    rounds = Array.new(30) do
      start = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
      5000.times { source.read.gcs }
      (Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond) - start) / 5000.0
    end
    show("read", rounds.min)
  end
end

send(COMMAND)
