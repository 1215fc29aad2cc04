# SPDX-License-Identifier: BSD-3-Clause
# frozen_string_literal: true

require "rtsstats/core"

# The GC statistics of a running program. An absent field is nil, and a code is a Symbol.
module Rtsstats
  private_constant :Core

  # The base of the errors that the library reports. A wrong argument is an ArgumentError.
  class Error < StandardError
    def self.raise_for(status, message)
      classes = { "invalid" => ArgumentError, "no_process" => NoProcessError,
                  "permission" => PermissionDeniedError, "no_stats" => NoStatsError,
                  "bad_data" => BadDataError }
      raise classes.fetch(status, Error), message.scrub
    end
    private_class_method :raise_for
  end

  # The process does not exist, has ended or now runs another program.
  class NoProcessError < Error; end
  # The system refused access.
  class PermissionDeniedError < Error; end
  # Another runtime, an unknown version, or not exported.
  class NoStatsError < Error; end
  # A file or the target's memory is damaged or of a foreign format.
  class BadDataError < Error; end

  # The description of one field.
  class Field
    attr_reader :name, :offset, :type, :unit, :kind, :doc

    def initialize(index)
      @name, @offset, @type, @unit, @kind, @doc =
        %w[name offset type unit kind doc].map { Core.field_property(index, _1).freeze }
      freeze
    end
  end

  FIELDS = Array.new(Core.field_count) { Field.new(_1) }.freeze
  private_constant :FIELDS

  # What samples and their last GC have in common: a method for each field.
  class View
    def self.define_fields(prefix)
      FIELDS.each_with_index.filter_map do |field, index|
        next unless (name = field.name[/\A#{prefix}(\w+)\z/, 1])

        if field.kind == "code"
          define_method(name) { Core.get(@bytes, index)&.then { _1.to_s.to_sym } }
        else
          define_method(name) { Core.get(@bytes, index) }
        end
        name.to_sym
      end
    end
    private_class_method :define_fields

    def initialize(bytes)
      @bytes = bytes
      freeze
    end

    def deconstruct_keys(_keys) = to_h
    def ==(other) = other.instance_of?(self.class) && to_h == other.to_h
    alias eql? ==
    def hash = to_h.hash
    def inspect = "#<#{self.class} #{to_h.compact}>"
  end
  private_constant :View

  # One collection.
  class GCDetails < View
    NAMES = define_fields('gc\.').freeze
    private_constant :NAMES

    def to_h = NAMES.to_h { [_1, public_send(_1)] }
  end

  # One immutable sample.
  class Stats < View
    NAMES = define_fields("").freeze
    private_constant :NAMES

    # Such as "9.6.4".
    attr_reader :runtime_version
    # The C struct rtss_stats, as a binary String.
    attr_reader :bytes

    def initialize(bytes, runtime_version)
      @runtime_version = runtime_version
      super(bytes)
    end

    # The last collection.
    def gc = GCDetails.new(@bytes)

    # A field by name, such as :gcs or "gc.live_bytes".
    def [](name)
      member = FIELDS[Core.field_index(name.to_s)].name.split(".")
      member.reduce(self, :public_send)
    end

    # User counter 0 to 7.
    def user_counter(index) = self["user_counter_#{index.inspect}"]

    # Every field, with :gc nested.
    def to_h = { runtime_version: runtime_version, **NAMES.to_h { [_1, public_send(_1)] }, gc: gc.to_h }

    # after - before: each counter holds its rise, and sampled_ns the interval.
    def -(other)
      raise TypeError, "expected Stats, not #{other.class}" unless other.is_a?(Stats)

      Stats.new(Core.delta(other.bytes, @bytes), runtime_version)
    end

    # Of a delta: a counter's rise per second.
    def rate(name) = Core.rate(@bytes, Core.field_index(name.to_s))

    # Deprecated: a Hash of the fields of GHC's old GCStats.
    def gcstats
      warn("gcstats is deprecated: use the fields of the sample", category: :deprecated, uplevel: 1)
      names = (0..).lazy.map { Core.old_name(_1) }.take_while(&:itself)
      names.each_with_index.to_h { |name, index| [name.to_sym, Core.old_value(@bytes, index)] }
    end
  end

  # Something that is closed at the end of its block, by close, or by the garbage collector.
  class Handle
    def initialize(handle)
      @handle = handle
    end

    def close = Core.close(@handle)
  end
  private_constant :Handle

  # Something that yields samples. Any thread may use it.
  class Source < Handle
    # Such as "9.6.4".
    attr_reader :runtime_version

    def initialize(path, pid, os_fields: false, runtime: nil, ghc_layout: nil, recorder: nil)
      own = path.nil? && pid.nil?
      super(Core.open(path, pid || 0, own, os_fields, runtime&.to_s, ghc_layout, recorder))
      @runtime_version = Core.version(@handle).freeze
    end

    def read = Stats.new(Core.read(@handle), @runtime_version)

    # The table with this name, such as :heap: a Hash of its summary values, with :rows as an Array.
    # The options are the members of rtss_table_options, and its flags as in `live: true`.
    def table(name, **options)
      chosen = Core.table_options
      options.compact.each { |option, value| set(chosen, option.to_s, value) }
      made = Core.read_table(@handle, name.to_s, chosen)
      rows = Array.new(Core.table_rows(made)) { values_of(made, false, _1) }
      { **values_of(made, true, 0), rows: rows }
    ensure
      [chosen, made].compact.each { Core.close(_1) }
    end

    private

    def set(options, name, value)
      case value
      when Integer then Core.set_number(options, name, value)
      when String then Core.set_text(options, name, value)
      when true, false then Core.set_flag(options, name, value)
      else raise TypeError, "the option #{name} cannot be a #{value.class}"
      end
    end

    def values_of(table, of_summary, row)
      names = (0..).lazy.map { Core.table_name(table, of_summary, _1) }.take_while(&:itself)
      names.to_h { [_1.to_sym, Core.table_value(table, _1, row)] }
    end
  end

  # Holds this process's user counters. Any thread may use it.
  class Recorder < Handle
    def set_user_counter(index, value) = Core.change_counter(@handle, index, value, false)
    def add_user_counter(index, amount) = Core.change_counter(@handle, index, amount, true)
  end

  class << self
    # The runtime in another process. The options are os_fields, runtime, ghc_layout and recorder.
    # With a block, this and the next three yield their result, close it, and return the block's.
    def attach(pid, **options, &block)
      raise TypeError, "the pid must be an Integer, not #{pid.class}" unless pid.is_a?(Integer)

      lend(Source.new(nil, pid, **options), &block)
    end

    # The runtime in this process.
    def open_self(**options, &block) = lend(Source.new(nil, nil, **options), &block)

    # A runtime's saved statistics file.
    def open_file(path, &block) = lend(Source.new(File.path(path), nil), &block)

    # A recorder for this process's user counters. With export, other processes can read it.
    def recorder(name, export: false, &block) = lend(Recorder.new(Core.create_recorder(name, export)), &block)

    # An Array with a Field for each.
    def fields = FIELDS
    def sizeof(name) = Core.size_of(name)
    def offsetof(name) = Core.offset_of(name.to_s)
    def constant(name) = Core.constant(name.to_s)

    # A field of the C struct in a String, such as Stats#bytes gives.
    def peek(bytes, name) = Core.peek(bytes, Core.field_index(name.to_s))

    private

    def lend(handle)
      return handle unless block_given?

      begin
        yield handle
      ensure
        handle.close
      end
    end
  end
end
