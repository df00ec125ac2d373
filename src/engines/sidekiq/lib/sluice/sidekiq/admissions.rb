# frozen_string_literal: true

require_relative "error"
require_relative "job"
require_relative "unique"

module Sluice
  module Sidekiq
    # The producer's side: routes a new job in memory, and asks the server only of a limit or a unique key. Thread-safe.
    class Admissions
      def initialize(link, tally, keeper, shares)
        @link = link
        @tally = tally
        @keeper = keeper
        @shares = shares
      end

      # Yields the payloads that are accepted, a queue at a time. The others lose their id, which is what Sidekiq returns
      # to the caller. From the first slow-down on none is accepted; it is returned, and may be handed in again.
      def enqueue(payloads, slow_down, &push)
        rules = @link.rules
        unsent = []
        # First, so that a wrong option in one job leaves all of them out.
        jobs = payloads.map { |fields| Job.new(fields, fields["queue"]) }.map { |job| [job, Unique.take(job)] }
        jobs.each do |job, unique|
          answer = slow_down || admit(job, unique, rules)
          next unsent << job if answer == :accept

          job.fields["jid"] = nil
          (slow_down = answer).remaining << job.fields["args"] unless answer == :duplicate
        end
        send_all(unsent, &push)
        slow_down
      ensure
        unsent.each { |job| withdraw(job, rules) }
      end

      private

      # :accept, :duplicate or a SlowDown.
      def admit(job, unique, rules)
        route(job, rules.routing) if rules
        limit = rules && rules.limits[job.worker]
        limit = nil unless limit&.bounds_producers
        # ActiveJob retries a job by enqueuing a new one.
        return :accept if (!limit && !unique) || job.active_job&.fetch("executions", 0).to_i.positive?

        # Stamped here, so that the job frees its key even if the server took it and the answer was lost.
        job.fields[Job::STAMP] = unique.stamp if unique
        ask(job, unique, limit)
      end

      def route(job, routing)
        job.queue = routing.route(job) || job.queue
        # The diversion may be over when a scheduled job falls due. If not, a consumer forwards it.
        job.queue = routing.diversion(job) || job.queue unless job.fields.key?("at")
        job.fields["queue"] = job.queue
      end

      def ask(job, unique, limit)
        @keeper.uses(quota_name(job)) if limit
        attributes = {limit.per => job.value_of(limit.per)} if limit&.per
        answer = @keeper.admit(worker: job.worker, id: job.id, queue: job.queue, attributes: attributes, unique: unique&.to_h)
        return alone(job, limit) unless answer

        case answer["action"]
        when "duplicate" then :duplicate
        when "slow_down" then SlowDown.new(job.worker, answer["reason"], answer["delayMillis"] / 1000.0)
        else :accept
        end
      end

      def alone(job, limit)
        rate = limit&.enqueue_rate_alone
        millis = rate ? @shares.admit_millis(quota_name(job), job.value_of(limit.per), rate) : 0
        return :accept if millis.zero?

        SlowDown.new(job.worker, "Sluice is away, and this process is at its share of the limit", millis / 1000.0)
      end

      def quota_name(job)
        "enqueue:#{job.worker}"
      end

      # Before Sidekiq 8 a batch goes to the queue of its first job.
      def send_all(unsent)
        unsent.group_by(&:queue).each do |queue, jobs|
          scheduled = jobs.first.fields.key?("at")
          yield jobs.map(&:fields)
          unsent.reject! { |job| job.queue == queue }
          jobs.each { |job| @tally.work(queue, job.worker).enqueue(job.tenant) } unless scheduled
        end
      end

      # A job that Redis did not take must not keep its key, or its place in a backlog.
      def withdraw(job, rules)
        limit = rules && rules.limits[job.worker]
        @keeper.sighted(job, limit, waiting: false) if limit&.counts_backlog
        @keeper.free(job) if job.stamp
      end
    end
  end
end
