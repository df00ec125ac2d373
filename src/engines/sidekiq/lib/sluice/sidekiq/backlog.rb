# frozen_string_literal: true

require "json"
require_relative "clock"
require_relative "job"

module Sluice
  module Sidekiq
    # Defers a large held backlog again where it lies, a batch at a time. Left to the scheduler, each job would cost
    # several round trips every five minutes, only to be deferred again, and that time is taken from other jobs.
    class Backlog
      INTERVAL_SECONDS = 0.25
      BATCH = 1_000

      def initialize(host, link, slots, tally, throttle)
        @host = host
        @link = link
        @slots = slots
        @tally = tally
        @throttle = throttle
      end

      # Never returns.
      def tend
        loop do
          sleep INTERVAL_SECONDS
          held = @slots.crowded(Clock.seconds).select { |worker| @link.rules&.workers&.fetch(worker, nil) == "defer" }
          # A process that is out of touch may have missed the resume, and must not keep jobs from the others.
          postpone(held) unless held.empty? || @link.problem
        rescue StandardError => e
          @host.logger.debug("Sluice leaves the held backlog to Sidekiq's scheduler: #{e.message}")
        end
      end

      private

      def postpone(held)
        queues = @host.queues
        @host.redis do |redis|
          # redis-namespace would not add its prefix to these calls.
          next if redis.respond_to?(:namespace)

          due = redis.call("ZRANGEBYSCORE", "schedule", "-inf", Time.now.to_f.to_s, "LIMIT", 0, BATCH)
          due.map { |payload| JSON.parse(payload).then { |fields| Job.new(fields, fields["queue"], payload) } }
             .select { |job| held.include?(job.worker) && queues.include?(job.queue) }
             .group_by { |job| [job.queue, job.worker] }
             .each { |(queue, worker), jobs| @tally.work(queue, worker).count("postponed", book(redis, jobs)) }
        end
      end

      def book(redis, jobs)
        scored = jobs.flat_map do |job|
          @throttle.deferring(job, @link.rules)
          [(Time.now.to_f + @slots.book_seconds(job.worker, Clock.seconds)).to_s, job.payload]
        end
        # XX leaves out a job that a scheduler has taken in the meantime.
        redis.call("ZADD", "schedule", "XX", "CH", *scored)
      end
    end
  end
end
