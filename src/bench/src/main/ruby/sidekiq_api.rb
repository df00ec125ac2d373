# frozen_string_literal: true

# Does one task through Sidekiq's own API, as a console would, and prints the seconds that it took and its result.
require "sidekiq/api"

TASKS = {
  "count" => -> { Sidekiq::Queue.new.each_with_object(Hash.new(0)) { |job, counts| counts[job.klass] += 1 }.values.sum },
  "remove" => -> { Sidekiq::Queue.new.count { |job| job["meta.user"] == "user0" && job.delete } },
  "dead" => lambda {
    groups = Hash.new { |all, key| all[key] = { jobs: 0, first: nil, last: nil } }
    Sidekiq::DeadSet.new.each do |job|
      group = groups[[job.klass, job["error_class"]]]
      group[:jobs] += 1
      group[:first] = job.score
      group[:last] ||= job.score
    end
    groups.values.sum { |group| group[:jobs] }
  }
}.freeze

Sidekiq.redis(&:ping)
start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
result = TASKS.fetch(ARGV.fetch(0)).call
puts "#{Process.clock_gettime(Process::CLOCK_MONOTONIC) - start} #{result}"
