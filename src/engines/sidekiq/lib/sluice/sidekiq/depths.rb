# frozen_string_literal: true

module Sluice
  module Sidekiq
    # Tells the tally which queues this process reads, and how deep they are.
    class Depths
      INTERVAL_SECONDS = 2

      def initialize(host, tally)
        @host = host
        @tally = tally
      end

      # Never returns. For a thread of its own, so that trouble with Sidekiq's Redis delays no change.
      def sample
        loop do
          @host.queues.each { |queue| @tally.reading(queue, depth(queue)) }
          sleep INTERVAL_SECONDS
        end
      end

      private

      def depth(queue)
        @host.redis { |redis| redis.llen("queue:#{queue}") }
      rescue StandardError => e
        @host.logger.debug("Sluice cannot read the depth of a queue: #{e.message}")
        nil
      end
    end
  end
end
