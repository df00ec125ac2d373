# frozen_string_literal: true

require_relative "background"
require_relative "clock"

module Sluice
  module Sidekiq
    # Brings the jobs that wait for a limit back on time. Sidekiq's scheduler can rest for 15 s and more, during which
    # their turns would go unused, so it is made to look more often while this process works under a limit. Thread-safe.
    class Turns
      INTERVAL_SECONDS = 0.2

      # Jobs that other processes deferred, or that a hold did, may be on their way as well.
      MARGIN_SECONDS = 30

      # Sidekiq's poller. Once Sidekiq has told it to stop, it enqueues nothing.
      attr_writer :poller

      def initialize
        @lock = Mutex.new
        @poller = @until = nil
      end

      def expect(delay_seconds)
        @lock.synchronize do
          Background.thread("turns") { poll } unless @until
          @until = [@until || 0, Clock.seconds + delay_seconds + MARGIN_SECONDS].max
        end
      end

      private

      def poll
        while expecting?
          @poller&.enqueue
          sleep INTERVAL_SECONDS
        end
      end

      def expecting?
        @lock.synchronize { @until = (@until if @until > Clock.seconds) }
      end
    end
  end
end
