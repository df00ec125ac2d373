# frozen_string_literal: true

require_relative "verdict"

module Sluice
  module Sidekiq
    # Decides a fetched job by all but its limits. Thread-safe.
    class Judge
      def initialize(questions, when_unknown)
        @questions = questions
        @without_rules = when_unknown == :run ? Verdict::RUN : Verdict::UNKNOWN
      end

      def decide(job, rules)
        return @without_rules unless rules
        # Like the jobs behind it, which meet their flags only once they are fetched again.
        return Verdict::PAUSED if rules.paused?(job.queue)

        verdict = by_flags(job, rules)
        target = rules.routing.diversion(job) if verdict.run?
        target ? Verdict.new(:forward, nil, nil, target) : verdict
      end

      private

      def by_flags(job, rules)
        order = rules.workers[job.worker]
        return Verdict::RUN if order.nil? || order == "limit"

        order == "defer" ? Verdict::HELD : ask(job, rules.revision)
      end

      def ask(job, revision)
        answer = @questions.ask(job, revision)
        return Verdict::UNKNOWN unless answer
        return Verdict::PAUSED if answer["countAs"] == "paused"

        case answer["action"]
        when "run" then Verdict::RUN
        when "drop" then Verdict.new(:drop, answer["countAs"], nil, answer["reason"])
        else Verdict.new(:defer, answer["countAs"], answer["delayMillis"] / 1000.0)
        end
      end
    end
  end
end
