# frozen_string_literal: true

# A plain Sidekiq application, without the gem. Run by ruby, it produces; required by sidekiq, it consumes.
require "sidekiq"

class NotingJob
  include Sidekiq::Worker

  def perform(number)
    Sidekiq.redis { |redis| redis.rpush("ran", number) }
  end
end

class DyingJob
  include Sidekiq::Worker
  sidekiq_options retry: 0

  def perform(number)
    Sidekiq.redis { |redis| redis.rpush("tried", number) }
    raise ArgumentError, "a made-up failure"
  end
end

if $PROGRAM_NAME == __FILE__
  job, first, count, pause = Object.const_get(ARGV[0]), ARGV[1].to_i, ARGV[2].to_i, ARGV[3].to_f
  (first...first + count).each do |number|
    Sidekiq::Client.push("class" => job, "args" => [number], "meta.user" => number.even? ? "mallory" : "alice")
    sleep pause if pause.positive?
  end
end
