# frozen_string_literal: true

require_relative "clock"
require_relative "work"

module Sluice
  module Sidekiq
    # What happened since the last report, within the limits of a report. Thread-safe.
    class Tally
      MAX_WORKERS = 2_000
      MAX_QUEUES = 200
      MAX_NAME_BYTES = 255
      MAX_PAIRS = 10_000

      # In all queues together. A queue's further workers are summed under the empty name.
      MAX_NAMED_IN_QUEUES = 500

      DEFERRALS = %w[deferred dropsDeferred paused limited].freeze
      OF_A_WORKER = [*DEFERRALS, "dropped", "succeeded", "failed", "durationMillis"].freeze
      IN_A_QUEUE = %w[enqueued started latencyMillis dropped succeeded failed durationMillis].freeze

      # A job that Backlog postpones is deferred, but was not taken from its queue.
      HELD = %w[deferred postponed].freeze

      ENGINE_DETAILS = {"title" => "Sidekiq", "capabilities" => %w[stop-fetching multiple-queues sidekiq-store]}.freeze

      Entry = Struct.new(:queue, :worker, :counts, :tenants)

      def initialize
        @lock = Mutex.new
        @works = {}
        @pairs = 0
        @depths = {}
        @drained_at = Clock.millis
      end

      # A name that would get the whole report refused is given counts that nobody reads.
      def work(queue, worker)
        @lock.synchronize { @works.dig(queue, worker) || add(queue, worker) }
      end

      # Notes that this process reads the queue, and its depth if that is known.
      def reading(queue, depth)
        @lock.synchronize { @depths[queue] = depth if fits?(queue) }
      end

      def drain
        works, depths = @lock.synchronize do
          [@works.flat_map { |queue, workers| workers.map { |worker, work| [queue, worker, work] } },
           @depths.dup.tap { @depths.transform_values! { nil } }]
        end
        entries = works.filter_map { |queue, worker, work| work.drain&.then { |drained| Entry.new(queue, worker, *drained) } }
        {counts: by_worker(entries), queues: by_queue(entries, depths)}
      end

      private

      def add(queue, worker)
        return Work.new(reported: false) unless @pairs < MAX_PAIRS && fits?(worker)

        @pairs += 1
        (@works[queue] ||= {})[worker] = Work.new
      end

      def fits?(name)
        name.bytesize <= MAX_NAME_BYTES && name.dup.force_encoding(Encoding::UTF_8).valid_encoding? && name.match?(/\S/)
      end

      def by_worker(entries)
        taken = entries.select { |entry| sum([entry], "started", *HELD, *OF_A_WORKER).positive? }
        taken.group_by(&:worker).first(MAX_WORKERS).map do |worker, own|
          sums(own, OF_A_WORKER).merge("worker" => worker, "ran" => sum(own, "started"), "deferred" => sum(own, *HELD))
        end
      end

      def by_queue(entries, depths)
        span = [(Clock.millis - @drained_at).round, 1].max
        @drained_at += span
        grouped = entries.each_with_index.group_by { |entry, _| entry.queue }
        (depths.keys | grouped.keys).select { |queue| fits?(queue) }.first(MAX_QUEUES).map do |queue|
          named, others = grouped.fetch(queue, []).partition { |_, index| index < MAX_NAMED_IN_QUEUES }
          read = depths.key?(queue)
          of_queue(named.map(&:first), others.map(&:first))
            .merge("queue" => queue, "spanMillis" => span, "depth" => depths[queue], "reading" => read,
                   "engine" => ("sidekiq" if read), "engineDetails" => (ENGINE_DETAILS if read))
        end
      end

      def of_queue(named, others)
        workers = named.map { |entry| in_queue(entry.worker, [entry]).merge("tenants" => entry.tenants) }
        workers << in_queue("", others) unless others.empty?
        all = named + others
        sums(all, %w[started latencyMillis])
          .merge("maxLatencyMillis" => all.map { |entry| entry.counts["maxLatencyMillis"] }.max || 0, "workers" => workers)
      end

      def in_queue(worker, entries)
        sums(entries, IN_A_QUEUE).merge("worker" => worker, "deferred" => sum(entries, *DEFERRALS))
      end

      def sums(entries, counters)
        counters.to_h { |counter| [counter, [sum(entries, counter), Work::MAX_MILLIS].min] }
      end

      def sum(entries, *counters)
        entries.sum { |entry| entry.counts.values_at(*counters).sum }
      end
    end
  end
end
