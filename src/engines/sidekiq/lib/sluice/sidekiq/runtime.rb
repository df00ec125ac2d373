# frozen_string_literal: true

require_relative "admissions"
require_relative "gate"
require_relative "keeper"
require_relative "link"
require_relative "questions"
require_relative "shares"
require_relative "tally"

module Sluice
  module Sidekiq
    # The gem's parts in one process. Thread-safe.
    class Runtime
      # How long the first enqueue of a process waits for the rules, at most.
      PRODUCER_WAIT_SECONDS = 1

      def initialize(settings, logger)
        @settings = settings
        @lock = Mutex.new
        @tally = Tally.new
        @questions = Questions.new(settings, logger)
        @link = Link.new(settings, logger, @tally) { @questions.resume }
        @keeper = Keeper.new(settings, logger, @link.method(:revision))
        @shares = Shares.new(@keeper)
        @gate = @admissions = nil
        [@link, @keeper].each(&:start)
      end

      # The consumer's side. The first call waits for the rules, and raises if the server refuses this process.
      def gate(host)
        @lock.synchronize do
          @gate ||= begin
            @link.await_rules(@settings.startup_wait)
            Gate.new(host, @link, @tally, Judge.new(@questions, @settings.when_unknown), Throttle.new(@keeper, @shares))
          end
        end
      end

      # The producer's side.
      def admissions
        @admissions ||= begin
          @link.await_attempt([@settings.startup_wait, PRODUCER_WAIT_SECONDS].min)
          Admissions.new(@link, @tally, @keeper, @shares)
        end
      end

      def problem
        @link.problem
      end

      def close
        @gate&.close
        @keeper.close
        @link.close
      end
    end
  end
end
