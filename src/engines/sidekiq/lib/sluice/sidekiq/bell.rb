# frozen_string_literal: true

module Sluice
  module Sidekiq
    # Wakes a waiting thread. A ring that nobody waits for is kept for the next wait.
    class Bell
      def initialize
        @lock = Mutex.new
        @ringing = ConditionVariable.new
        @rung = false
      end

      def ring
        @lock.synchronize do
          @rung = true
          @ringing.signal
        end
      end

      # Whether it rang in time.
      def wait(seconds)
        @lock.synchronize do
          @ringing.wait(@lock, seconds) unless @rung
          @rung.tap { @rung = false }
        end
      end
    end
  end
end
