# frozen_string_literal: true

module Sluice
  module Sidekiq
    # A setting is wrong, or the server refuses it.
    class Error < StandardError; end

    # A limit on producers keeps a job from being enqueued.
    class SlowDown < StandardError
      # How long to wait before trying again.
      attr_reader :delay_seconds

      # The arguments of each job that was not enqueued, in order. The jobs before them were.
      attr_reader :remaining

      def initialize(worker, reason, delay_seconds)
        super("#{worker} was not enqueued: #{reason}. Try again in #{delay_seconds.ceil(3)} s.")
        @delay_seconds = delay_seconds
        @remaining = []
      end
    end
  end
end
