# frozen_string_literal: true

require "json"
require "securerandom"

module Sluice
  module Sidekiq
    # Writes the jobs that do not run to Sidekiq's own lists and sets. Sidekiq has already taken such a job off its queue,
    # so until then this thread has the only copy, which Sidekiq pushes back if it shuts down.
    class Shelf
      RETRY_SECONDS = 0.5

      # Several threads may each hand a job back, in any order. So it goes behind those that were enqueued before it.
      RETURN_TO_HEAD = <<~LUA
        local function enqueued_at(payload)
          local readable, job = pcall(cjson.decode, payload)
          return readable and type(job) == 'table' and tonumber(job.enqueued_at)
        end
        local mine, older = enqueued_at(ARGV[1]), {}
        while mine and #older < 1000 do
          local head = enqueued_at(redis.call('lindex', KEYS[1], -1))
          if not head or head >= mine then break end
          older[#older + 1] = redis.call('rpop', KEYS[1])
        end
        redis.call('rpush', KEYS[1], ARGV[1])
        for i = #older, 1, -1 do redis.call('rpush', KEYS[1], older[i]) end
      LUA

      FORWARD = "redis.call('sadd', KEYS[1], ARGV[1]) redis.call('lpush', KEYS[2], ARGV[2])"

      def initialize(host)
        @host = host
      end

      # Returns once the job is in the scheduled set.
      def put_back(job, delay_seconds)
        # The set keeps one of equal members, and the scheduler goes by the queue that the payload names.
        payload = addressed(job, job.queue)
        insist(job) { @host.redis { |redis| redis.zadd("schedule", (Time.now.to_f + delay_seconds).to_s, payload) } }
      end

      def return_to_head(job)
        insist(job) { @host.script(RETURN_TO_HEAD, ["queue:#{job.queue}"], [job.payload]) }
      end

      def forward(job, queue)
        payload = addressed(job, queue)
        insist(job) { @host.script(FORWARD, ["queues", "queue:#{queue}"], [queue, payload]) }
      end

      # Sidekiq trims the dead set oldest first, so a flood of drops would evict real failures. Half is kept for those.
      def discard(job, reason)
        return if job.fields["dead"] == false

        dropped = identified(job).merge("error_class" => "Sluice::Dropped", "error_message" => "Dropped by Sluice: #{reason}")
        @host.redis do |redis|
          redis.zadd("dead", Time.now.to_f.to_s, JSON.generate(dropped)) if redis.zcard("dead") < @host.dead_max_jobs / 2
        end
      rescue StandardError => e
        @host.logger.warn("Sluice dropped job #{job.id.inspect}, but cannot add it to the dead set: #{e.message}")
      end

      private

      def insist(job)
        warned = false
        begin
          yield
        rescue StandardError => e
          @host.logger.warn("Sluice cannot put job #{job.id.inspect} back, and keeps trying: #{e.message}") unless warned
          warned = true
          sleep RETRY_SECONDS
          retry
        end
      end

      def addressed(job, queue)
        return job.payload if job.fields["jid"] && job.fields["queue"] == queue

        JSON.generate(identified(job).merge("queue" => queue))
      rescue JSON::GeneratorError
        # Ruby reads text that it will not write, such as broken UTF-8. The job must not be lost over that.
        job.payload
      end

      def identified(job)
        job.fields.merge("jid" => job.fields["jid"] || SecureRandom.hex(12))
      end
    end
  end
end
