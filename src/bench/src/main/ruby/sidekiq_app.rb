# frozen_string_literal: true

# The application of the sidekiq benchmark. GATE says what stands before its jobs, which do nothing.

Sidekiq.logger.level = Logger::WARN

# Otherwise each fetch prints a warning, whose cost would hide some of a gate's.
Redis.silence_deprecations = true

class FreeJob
  include Sidekiq::Job

  def perform(*); end
end

class HeldJob < FreeJob; end

class AskedJob < FreeJob; end

# The usual way to hold jobs with flags: a drop flag, then a run flag, then a fixed delay.
class FlipperMiddleware
  def call(instance, job, _queue)
    return if FLAGS.enabled?("drop_jobs_#{job["class"]}")
    return yield if FLAGS.enabled?("run_jobs_#{job["class"]}")

    instance.class.perform_in(300, *job["args"])
  end
end

case ENV.fetch("GATE")
when "sluice"
  require_relative "../../../../engines/sidekiq/lib/sluice/sidekiq"
  Sluice::Sidekiq.install(cache_directory: ENV.fetch("CACHE"))
when "flipper"
  require "flipper"
  FLAGS = Flipper.new(Flipper::Adapters::Memory.new)
  FLAGS.enable("run_jobs_FreeJob")
  Sidekiq.configure_server { |config| config.server_middleware { |chain| chain.add(FlipperMiddleware) } }
end
