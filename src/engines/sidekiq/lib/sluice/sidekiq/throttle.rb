# frozen_string_literal: true

require_relative "clock"
require_relative "lateness"
require_relative "permit"
require_relative "verdict"

module Sluice
  module Sidekiq
    # The consumer's side of limits and unique keys. Thread-safe.
    class Throttle
      # Jobs that start later than this after their moment could take a second more than 5% past its limit.
      LATEST_MILLIS = 30
      ATTEMPTS = 4

      def initialize(keeper, shares)
        @keeper = keeper
        @shares = shares
        @lateness = Lateness.new
      end

      # Waits for some seconds at most, and yields the verdict and the permit, which is kept until the block ends.
      def with_permit(job, limit)
        quota = limit.quota
        permit = Permit.new(quota, quota.in_turn ? job.value_of(limit.per) : "")
        @keeper.uses(quota.name)
        asked = !@keeper.away?
        answer = ask(permit, job.id)
        verdict = answer ? granted(permit, answer) : @shares.take(permit)
        yield verdict, permit
      ensure
        # With no answer the server may have granted it all the same.
        @keeper.release(permit) if quota.concurrency && (answer ? answer["granted"] : asked || verdict != Verdict::LIMITED)
      end

      def starting(job, rules)
        sight(job, rules, waiting: false)
        # Before the job reads anything: an enqueue from then on brings news that this job may not see.
        @keeper.free(job) if job.stamp&.start_with?("started")
      end

      def finished(job)
        @keeper.free(job) if job.stamp&.start_with?("finished")
      end

      def deferring(job, rules)
        sight(job, rules, waiting: true) unless job.id.empty?
      end

      def dropped(job, rules)
        sight(job, rules, waiting: false)
        @keeper.free_soon(job) if job.stamp
      end

      private

      def ask(permit, job_id)
        1.upto(ATTEMPTS) do |attempt|
          answer = @keeper.permit(quota: permit.quota.name, value: permit.value, jobId: job_id, permit: permit.id)
          return answer unless answer && late?(answer) && attempt < ATTEMPTS
        end
      end

      def late?(answer)
        answer["granted"] && answer["atMillis"].positive? && @lateness.of(answer["atMillis"], Clock.millis) > LATEST_MILLIS
      end

      def granted(permit, answer)
        if answer["granted"]
          @keeper.hold(permit) if permit.quota.concurrency
          Verdict::RUN
        else
          answer["delayMillis"].zero? ? Verdict::LIMITED : Verdict.new(:defer, "limited", answer["delayMillis"] / 1000.0)
        end
      end

      def sight(job, rules, waiting:)
        limit = rules && rules.limits[job.worker]
        @keeper.sighted(job, limit, waiting: waiting) if limit&.counts_backlog
      end
    end
  end
end
