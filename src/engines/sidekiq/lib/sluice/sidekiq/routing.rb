# frozen_string_literal: true

module Sluice
  module Sidekiq
    # Matches jobs against the routes, which the server has parsed, and against the diversions. In memory, so that they
    # cost an enqueue no call and outlast an outage.
    class Routing
      def initialize(routes, diversions)
        @routes = routes
        @diversions = diversions.select { |diversion| diversion["target"] }.group_by { |diversion| diversion["queue"] }
      end

      # The queue of the first route that matches, or nil.
      def route(job)
        @routes.find { |route| route["anyOf"].any? { |terms| terms.all? { |term| meets?(job, term) } } }&.fetch("queue")
      end

      def diverts?(queue)
        @diversions.key?(queue)
      end

      # Where the job's tenant is diverted to, or nil. Diversions that lead in a circle leave the job where it is.
      def diversion(job)
        return unless diverts?(job.queue)

        passed = [job.queue]
        while (target = target_from(passed.last, job))
          return if passed.include?(target)

          passed << target
        end
        passed[1]
      end

      private

      def target_from(queue, job)
        @diversions[queue]&.find { |diversion| job.attribute(diversion["attribute"]) == diversion["value"] }&.fetch("target")
      end

      def meets?(job, term)
        actual = case term["attribute"]
                 when "worker_name" then [job.worker]
                 when "queue" then [job.queue]
                 when "tags" then job.tags
                 else [job.attribute(term["attribute"])]
                 end
        (actual & term["values"]).empty? == term["negated"]
      end
    end
  end
end
