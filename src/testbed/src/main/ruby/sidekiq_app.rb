# frozen_string_literal: true

# The application of SidekiqEngineFixture. Run by itself, it is a producer of the jobs whose numbers come in the list "offers".

require_relative "../../../../engines/sidekiq/lib/sluice/sidekiq"

$stdout.sync = true
Sidekiq.logger.level = Logger::WARN
Sluice::Sidekiq.install(name: ENV.fetch("SCENARIO_NAME"), cache_directory: ENV.fetch("SCENARIO_CACHE"))

# Writes its start and its end as RunJournal reads them.
class ScenarioJob
  include Sidekiq::Job

  def perform(number)
    note("+", number)
    sleep ENV.fetch("SCENARIO_JOB_MILLIS").to_f / 1000
    note("-", number)
  end

  private

  def note(sign, number)
    JOURNAL.syswrite("#{sign} #{number} #{Process.clock_gettime(Process::CLOCK_REALTIME, :microsecond)}\n")
  end
end

def enqueues?(number)
  !ScenarioJob.perform_async(number).nil?
rescue Sluice::Sidekiq::SlowDown
  false
end

Sidekiq.configure_server do |config|
  JOURNAL = File.open(ENV.fetch("SCENARIO_JOURNAL"), "a")
  config.on(:startup) { puts ENV.fetch("SCENARIO_READY") }
end

if $PROGRAM_NAME == __FILE__
  puts ENV.fetch("SCENARIO_READY")
  loop do
    _, number = Sidekiq.redis { |redis| redis.blpop("offers", timeout: 1) }
    answer = enqueues?(Integer(number)).to_s if number
    Sidekiq.redis { |redis| redis.rpush("answers", answer) } if answer
  end
end
