# frozen_string_literal: true

require_relative "clock"
require_relative "verdict"

module Sluice
  module Sidekiq
    # This process's share of each limit, for while the server or its Redis is away. Thread-safe.
    class Shares
      # A job waits this long for its moment, at most.
      PATIENCE_MILLIS = 1_000
      MAX_PACES = 10_000

      def initialize(keeper, clock = Clock)
        @keeper = keeper
        @clock = clock
        @lock = Mutex.new
        @next_moments = {}
      end

      # A share is rounded down. A process that the server has not counted among those that share a quota has none.
      def take(permit)
        wait_millis = @lock.synchronize { reserve(permit, permit.quota) }
        return Verdict::LIMITED unless wait_millis

        sleep wait_millis / 1000.0
        Verdict::RUN
      end

      # How long a producer must slow down for; 0 if its job is accepted. A producer's share is never nothing.
      def admit_millis(name, value, rate)
        interval = rate.per_millis.fdiv(rate.jobs) * [@keeper.processes(name), 1].max
        burst = [rate.per_millis - interval, 0].max
        [@lock.synchronize { book([name, value], interval, burst) } - burst, 0].max
      end

      private

      def reserve(permit, quota)
        processes = @keeper.processes(quota.name)
        return if processes.zero? || (quota.concurrency && @keeper.holding(permit) >= quota.concurrency / processes)

        wait = quota.rate ? pace(permit, quota.rate.per_millis, quota.rate.jobs / processes) : 0
        @keeper.hold(permit) if wait && quota.concurrency
        wait
      end

      def pace(permit, per_millis, share)
        return if share.zero?

        patience = permit.quota.in_turn ? PATIENCE_MILLIS : 0
        wait = book([permit.quota.name, permit.value], per_millis.fdiv(share), patience)
        wait if wait <= patience
      end

      # How far off the next moment is. It is taken unless that is more than +most_millis+.
      def book(key, interval_millis, most_millis)
        now = @clock.millis
        full = @next_moments.size >= MAX_PACES && !@next_moments.key?(key)
        return most_millis + interval_millis if full && !@next_moments.reject! { |_, moment| moment <= now }

        wait = [@next_moments.fetch(key, now) - now, 0].max
        @next_moments[key] = now + wait + interval_millis if wait <= most_millis
        wait
      end
    end
  end
end
