# frozen_string_literal: true

# The application of SidekiqEngine. It notes in Redis what happens to each job, by the key that is its first argument.

require "sluice/sidekiq"

Sluice::Sidekiq.install(cache_directory: ENV.fetch("CACHE"), when_unknown: ENV.fetch("WHEN_UNKNOWN", "defer").to_sym,
                        startup_wait: ENV.fetch("STARTUP_WAIT", "5").to_f)

module Shop
  class TargetJob
    include Sidekiq::Job

    def perform(key, *)
      Sidekiq.redis { |redis| redis.rpush("runs:#{key}", Thread.current[:attempt]) }
      Sidekiq.redis { |redis| redis.rpush("starts", "#{(Time.now.to_f * 1000).round} #{key}") }
      sleep 0.002
      sleep 0.02 while key.start_with?("gated") && !Sidekiq.redis { |redis| redis.get("finish") }
      Process.wait(fork {}) if key == "forking"
      raise "#{key} failed" if key.start_with?("failing")
    end
  end

  class BystanderJob < TargetJob; end

  class UniqueJob < TargetJob
    sidekiq_options sluice_unique: {key: ->(key, *) { key }, until: :finished}
  end
end

class NoteAttempt
  def call(_instance, job, _queue)
    Thread.current[:attempt] = job.fetch("retry_count", -1) + 2
    yield
  end
end

# Sidekiq's scheduler passes each job that comes back through the client middleware.
class NoteReturn
  def call(_class, job, _queue, _pool)
    Sidekiq.redis { |redis| redis.incr("returns:#{job["args"].first}") } unless job["retry_count"]
    yield
  end
end

if ENV["ACTIVE_JOB"]
  require "active_job"
  ActiveJob::Base.queue_adapter = :sidekiq

  ActiveJob::Base.logger = Logger.new(nil)

  class Shop::WrappedJob < ActiveJob::Base
    include Sidekiq::Job::Options
    sidekiq_options sluice_unique: {key: ->(key) { key }, until: :finished}
    retry_on RuntimeError, wait: 0, attempts: 3

    def perform(key)
      Shop::TargetJob.new.perform(key)
    end
  end
end

Sidekiq.configure_server do |config|
  options = config.respond_to?(:[]) ? config : config.options
  options[:poll_interval_average] = ENV.fetch("POLL_SECONDS", "0.05").to_f
  options[:dead_max_jobs] = 20
  config.server_middleware { |chain| chain.add(NoteAttempt) }
  config.client_middleware { |chain| chain.add(NoteReturn) }
  config.on(:startup) do
    Shop::WrappedJob.perform_later(ENV["ACTIVE_JOB"]) unless ENV.fetch("ACTIVE_JOB", "").empty?
    Thread.new do
      loop do
        Sidekiq.redis { |redis| redis.set("health", Sluice::Sidekiq.healthy? ? "healthy" : Sluice::Sidekiq.problem.to_s) }
        sleep 0.05
      end
    end
  end
end
