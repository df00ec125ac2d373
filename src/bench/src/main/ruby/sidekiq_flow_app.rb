# frozen_string_literal: true

# The application of the sidekiq-flow benchmark. Run by itself, with a command, it is a producer.

require_relative "../../../../engines/sidekiq/lib/sluice/sidekiq"

Sidekiq.logger.level = Logger::WARN
Sluice::Sidekiq.install(cache_directory: ENV.fetch("CACHE"))

# Notes its start, and takes as long as the key "job seconds" says.
class NotedJob
  include Sidekiq::Job

  def perform(tenant, number, sent_at)
    start = "#{number} #{(sent_at * 1000).round} #{(Time.now.to_f * 1000).round}"
    seconds = Sidekiq.redis do |redis|
      redis.rpush("starts:#{tenant}", start)
      redis.get("job seconds")
    end
    sleep seconds.to_f if seconds
  end
end

def send_jobs(tenant, numbers)
  numbers.each_slice(1_000) do |slice|
    NotedJob.set("meta.tenant" => tenant).perform_bulk(slice.map { |number| [tenant, number, Time.now.to_f] })
  end
end

if $PROGRAM_NAME == __FILE__
  case ARGV.first
  when "flood" then send_jobs("acme", 1..Integer(ARGV.last))
  when "trickle"
    1.step do |number|
      send_jobs("other", [number])
      Sidekiq.redis { |redis| redis.set("trickled", number) }
      break if Sidekiq.redis { |redis| redis.get("stop") }

      sleep 0.1
    end
  end
end
