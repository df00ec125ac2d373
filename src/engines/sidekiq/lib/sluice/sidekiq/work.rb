# frozen_string_literal: true

require_relative "tenants"

module Sluice
  module Sidekiq
    # One worker's jobs in one queue since the last report. Thread-safe.
    #
    # Every job is counted. Timing one costs several times as much, so past the first jobs of a report only a random
    # sample of those under no control is measured, each standing for the ones that are skipped after it.
    class Work
      MEASURED_IN_FULL = 50

      # A measured job stands for at most an eighth of the jobs before it, so no single one sways a report.
      SKIPS_DIVISOR = 8
      MOST_SKIPPED = 62

      MAX_MILLIS = 2**50

      # A weighted mean, which stays until there are new samples.
      class Mean
        def initialize
          @sum = @weight = @last = 0.0
        end

        def add(value, weight)
          @sum += value * weight
          @weight += weight
        end

        def drain
          @last = @sum / @weight if @weight.positive?
          @sum = @weight = 0.0
          @last
        end
      end

      # How many more jobs may go unmeasured, and the counts that such a job adds itself to. It takes no lock: CRuby
      # switches no thread in the middle of adding to an integer attribute.
      attr_accessor :skips, :started, :succeeded, :failed

      def initialize(reported: true)
        @reported = reported
        @lock = Mutex.new
        @latency = Mean.new
        @duration = Mean.new
        @started = @succeeded = @failed = @carried_millis = 0
        reset
      end

      # False if reports have no room for it.
      def reported?
        @reported
      end

      # Counts and measures a job that starts. Returns how many jobs it stands for.
      def start(latency_millis, tenant, may_sample)
        @lock.synchronize do
          @started += 1
          skips = may_sample && @started > MEASURED_IN_FULL && @skips <= 0 ? rand(0..[@started / SKIPS_DIVISOR, MOST_SKIPPED].min) : 0
          @skips += skips
          @weight += 1 + skips
          @tenants.add(tenant, 0, 1 + skips)
          measure_latency(latency_millis, 1 + skips) if latency_millis
          1 + skips
        end
      end

      def finish(succeeded, millis, weight)
        @lock.synchronize do
          succeeded ? @succeeded += 1 : @failed += 1
          @duration.add(millis, weight)
        end
      end

      def enqueue(tenant)
        @lock.synchronize do
          @others["enqueued"] += 1
          @tenants.add(tenant, 1, 0)
        end
      end

      # Counts jobs that did not run, under a field of the report such as "deferred".
      def count(counter, jobs = 1)
        @lock.synchronize { @others[counter] += jobs }
      end

      # The counts and the tenants, or nil if nothing happened.
      def drain
        return if @others.empty? && (@started + @succeeded + @failed).zero?

        @lock.synchronize do
          counts = take_outcomes
          tenants = @tenants.report(@weight.zero? ? 0 : counts["started"].fdiv(@weight))
          counts.update(@others, "latencyMillis" => whole(@latency.drain * counts["started"]),
                                 "maxLatencyMillis" => whole(@max_latency_millis))
          reset
          [counts, tenants]
        end
      end

      private

      def measure_latency(millis, weight)
        @latency.add(millis, weight)
        @max_latency_millis = millis if millis > @max_latency_millis
      end

      # Subtracts what it has read, and so loses no job that is counted meanwhile. The fraction of a millisecond is
      # carried over, or quick jobs would add up to nothing.
      def take_outcomes
        started, succeeded, failed = @started, @succeeded, @failed
        @started -= started
        @succeeded -= succeeded
        @failed -= failed
        millis, @carried_millis = (@duration.drain * (succeeded + failed) + @carried_millis).divmod(1)
        Hash.new(0).update("started" => started, "succeeded" => succeeded, "failed" => failed, "durationMillis" => whole(millis))
      end

      def whole(millis)
        [millis, MAX_MILLIS].min.round
      end

      def reset
        @skips = @weight = @max_latency_millis = 0
        @others = Hash.new(0)
        @tenants = Tenants.new
      end
    end
  end
end
