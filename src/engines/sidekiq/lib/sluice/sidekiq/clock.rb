# frozen_string_literal: true

module Sluice
  module Sidekiq
    # The monotonic clock.
    module Clock
      def self.seconds
        Process.clock_gettime(Process::CLOCK_MONOTONIC)
      end

      def self.millis
        Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
      end
    end
  end
end
