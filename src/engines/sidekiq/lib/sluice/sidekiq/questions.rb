# frozen_string_literal: true

require_relative "pool"

module Sluice
  module Sidekiq
    # Asks the server about single jobs. After a question that got no answer it asks no more until #resume, so an outage
    # costs each thread one time-out and not one for each job. Thread-safe.
    class Questions
      TIMEOUT_SECONDS = 1

      def initialize(settings, logger)
        @logger = logger
        @pool = Pool.new(settings, TIMEOUT_SECONDS)
        @paused = @warned = false
      end

      # The server's decision, by rules no older than the revision, or nil.
      def ask(job, revision)
        return if @paused

        answer = @pool.post("decide", {worker: job.worker, id: job.fields["jid"]&.to_s, queue: job.queue,
                                       attributes: job.attributes, revision: revision, reported: true, ownPermits: true})
        raise IOError, "the answer is no decision" unless answer["delayMillis"].is_a?(Integer)

        answer
      rescue StandardError => e
        # A refusal comes at once, and may be about this job alone.
        @paused = true unless e.is_a?(Connection::Rejected) || e.is_a?(JSON::GeneratorError)
        @logger.warn("Sluice gave no decision on a #{job.worker} job, so such jobs are deferred: #{e.message}") unless @warned
        @warned = true
        nil
      end

      # For when the server has been heard from.
      def resume
        @paused = @warned = false
      end
    end
  end
end
