# frozen_string_literal: true

require_relative "routing"

module Sluice
  module Sidekiq
    # What the server says of one revision.
    class Rules
      Rate = Struct.new(:jobs, :per_millis) do
        def self.from(json)
          new(json.fetch("jobs"), json.fetch("perMillis")) if json
        end
      end

      # What a job needs a permit from. Without +in_turn+ it is an open breaker's, which is one for all tenants.
      Quota = Struct.new(:name, :rate, :concurrency, :in_turn) do
        def self.from(json)
          new(json.fetch("name"), Rate.from(json["rate"]), json["concurrency"], json["inTurn"]) if json
        end
      end

      Limit = Struct.new(:quota, :per, :bounds_producers, :counts_backlog, :enqueue_rate_alone) do
        def self.from(json)
          new(Quota.from(json["quota"]), *json.values_at("per", "boundsProducers", "countsBacklog"),
              Rate.from(json["enqueueRateAlone"]))
        end
      end

      attr_reader :revision, :routing

      # For each worker that is under a control: "defer", "ask" or "limit".
      attr_reader :workers

      # A Limit for each worker that has one.
      attr_reader :limits

      # The Redis keys of the paused queues, or nil if there are none.
      attr_reader :paused_keys

      # By queue and worker, the Work of jobs that were found to be under no control. Kept here, so that it cannot
      # outlast the rules that it was found under.
      attr_reader :shortcuts

      def initialize(json)
        @revision, @workers, @flow = json.values_at("revision", "workers", "flow")
        raise IOError, "it is no list of controlled workers" unless @revision.is_a?(String) && [@workers, @flow].all?(Hash)

        @paused = @flow.fetch("pausedQueues")
        @paused_keys = (@paused.map { |queue| "queue:#{queue}" } unless @paused.empty?)
        @limits = @flow.fetch("limits").transform_values { |limit| Limit.from(limit) }
        @routing = Routing.new(@flow.fetch("routes"), @flow.fetch("diversions"))
        @shortcuts = {}
      end

      def paused?(queue)
        @paused.include?(queue)
      end

      # Whether every job of the worker in that queue simply runs.
      def free?(worker, queue)
        !workers.key?(worker) && !paused?(queue) && !routing.diverts?(queue)
      end

      def to_h
        {"revision" => revision, "workers" => workers, "flow" => @flow}
      end
    end
  end
end
