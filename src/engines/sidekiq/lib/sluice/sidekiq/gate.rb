# frozen_string_literal: true

require_relative "background"
require_relative "backlog"
require_relative "clock"
require_relative "depths"
require_relative "job"
require_relative "judge"
require_relative "return_slots"
require_relative "shelf"
require_relative "throttle"
require_relative "turns"

module Sluice
  module Sidekiq
    # Runs, defers or drops each job of one process. Thread-safe.
    class Gate
      attr_reader :link, :turns

      # Whether the error only says that an iterable job (Sidekiq 7.3 on) stopped at a checkpoint.
      def self.interruption?(error)
        defined?(::Sidekiq::Job::Interrupted) && error.cause.is_a?(::Sidekiq::Job::Interrupted)
      end

      def initialize(host, link, tally, judge, throttle)
        @link = link
        @tally = tally
        @judge = judge
        @throttle = throttle
        @slots = ReturnSlots.new
        @shelf = Shelf.new(host)
        @turns = Turns.new
        @stops_fetching = false
        @threads = [Background.thread("backlog") { Backlog.new(host, link, @slots, tally, throttle).tend },
                    Background.thread("depth") { Depths.new(host, tally).sample }]
      end

      # For a fetcher that leaves out the paused queues. Under any other, their jobs are deferred.
      def link_for_fetching
        @stops_fetching = true
        @link
      end

      # Yields if the job may run.
      def pass(fields, queue, payload, &block)
        job = Job.new(fields, queue, payload)
        rules = @link.rules
        verdict = @judge.decide(job, rules)
        if verdict.run?
          limit = rules && rules.limits[job.worker]
          return run(job, rules, &block) unless limit&.quota

          verdict = run_with_permit(job, rules, limit, &block)
        end
        set_aside(job, rules, verdict) unless verdict.run?
      end

      def close
        @threads.each(&:kill)
      end

      private

      def run_with_permit(job, rules, limit, &block)
        @throttle.with_permit(job, limit) do |verdict, permit|
          @turns.expect(verdict.delay_seconds || 0)
          # A hold that came during the wait has been confirmed by now.
          verdict = @judge.decide(job, @link.rules) if verdict.run? && !@link.rules.equal?(rules)
          if verdict.run?
            permit.use
            run(job, rules, &block)
          end
          verdict
        end
      end

      def run(job, rules)
        @throttle.starting(job, rules)
        work = @tally.work(job.queue, job.worker)
        free = work.reported? && rules&.free?(job.worker, job.queue)
        (rules.shortcuts[job.queue] ||= {})[job.worker] ||= work if free
        weight = work.start(job.latency_millis, job.tenant, free)
        began = Clock.millis
        yield
        succeeded = true
      rescue StandardError => e
        succeeded = false if began && !Gate.interruption?(e)
        raise
      ensure
        # Neither is known of a job that a shutdown interrupts: Sidekiq queues it again.
        unless succeeded.nil?
          work.finish(succeeded, Clock.millis - began, weight)
          @throttle.finished(job)
        end
      end

      def set_aside(job, rules, verdict)
        return @shelf.forward(job, verdict.detail) if verdict.action == :forward
        return @shelf.return_to_head(job) if verdict.action == :pause && @stops_fetching

        if verdict.action == :drop
          @shelf.discard(job, verdict.detail)
          @throttle.dropped(job, rules)
        else
          @throttle.deferring(job, rules)
          @shelf.put_back(job, verdict.delay_seconds || @slots.book_seconds(job.worker, Clock.seconds))
        end
        @tally.work(job.queue, job.worker).count(verdict.counter) if verdict.counter
      end
    end
  end
end
