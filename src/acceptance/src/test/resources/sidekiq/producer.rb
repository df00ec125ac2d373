# frozen_string_literal: true

# A process that only enqueues, as a web server does. It evaluates each line that a test sends, and answers in JSON.

require_relative "app"

def outcome
  {value: yield}
rescue Sluice::Sidekiq::SlowDown => e
  {error: e.message, delaySeconds: e.delay_seconds, remaining: e.remaining.map(&:first)}
rescue StandardError => e
  {error: "#{e.class}: #{e.message}"}
end

def in_fork
  Process.wait(fork { yield })
  Process.last_status.success?
end

loop do
  line = Sidekiq.redis { |redis| redis.lpop("#{ENV.fetch("NAME")}:lines") }
  next sleep(0.005) unless line

  answer = JSON.generate(outcome { eval(line) })
  Sidekiq.redis { |redis| redis.rpush("#{ENV.fetch("NAME")}:answers", answer) }
end
