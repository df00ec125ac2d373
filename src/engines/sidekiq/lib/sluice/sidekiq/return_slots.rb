# frozen_string_literal: true

module Sluice
  module Sidekiq
    # Chooses when a job that the server gave no delay for comes back, as the server would. Each second up to the
    # horizon takes a few of a worker's jobs, earliest first. Once all are full, a job goes to the emptiest. Thread-safe.
    class ReturnSlots
      PER_SECOND = 100
      SOONEST_SECONDS = 3
      HORIZON_SECONDS = 300
      SLOTS = HORIZON_SECONDS - SOONEST_SECONDS
      CROWDED_JOBS = 15_000

      # How many jobs are due in each second, from the soonest as seen at the second +now+.
      Calendar = Struct.new(:now, :due)

      def initialize
        @lock = Mutex.new
        @calendars = {}
      end

      # The delay for one job, given the seconds on a monotonic clock.
      def book_seconds(worker, now)
        @lock.synchronize do
          due = due_at(worker, now.floor)
          fewest = due.min
          slot = fewest < PER_SECOND ? due.index { |jobs| jobs < PER_SECOND } : due.index(fewest)
          due[slot] += 1
          SOONEST_SECONDS + slot + rand - now % 1
        end
      end

      # The workers with so many jobs that their return would take much time from others.
      def crowded(now)
        @lock.synchronize { @calendars.keys.select { |worker| due_at(worker, now.floor).sum > CROWDED_JOBS } }
      end

      private

      def due_at(worker, second)
        calendar = @calendars[worker] ||= Calendar.new(second, Array.new(SLOTS, 0))
        if second > calendar.now
          passed = calendar.due.shift(second - calendar.now)
          calendar.due.concat(passed.fill(0))
          calendar.now = second
        end
        calendar.due
      end
    end
  end
end
