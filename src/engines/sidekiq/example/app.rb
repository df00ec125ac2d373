# frozen_string_literal: true

# A worker that gives itself a job every second. It needs a Redis in REDIS_URL, and SLUICE_URL and SLUICE_TOKEN:
#
#   sidekiq -r ./src/engines/sidekiq/example/app.rb
#   ./sluice jobs defer GreetingJob
#   ./sluice jobs resume GreetingJob

require_relative "../lib/sluice/sidekiq"

Sluice::Sidekiq.install

class GreetingJob
  include Sidekiq::Job

  def perform(number)
    logger.info("Hello from job #{number}")
  end
end

Sidekiq.configure_server do |config|
  config.on(:startup) do
    Thread.new do
      1.step do |number|
        GreetingJob.perform_async(number)
        sleep 1
      end
    end
  end
end
