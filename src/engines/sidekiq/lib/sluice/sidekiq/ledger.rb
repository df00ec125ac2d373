# frozen_string_literal: true

require "set"

module Sluice
  module Sidekiq
    # What the server has yet to hear of this process's permits and jobs, in bounded memory. Thread-safe.
    class Ledger
      USE_SECONDS = 600
      MAX_USES = 1_000

      # Of each kind. What finds no room ends by its time limit in Redis instead.
      MAX_WAITING = 100_000

      # Few enough that the longest names and keys still fit the server's limit on a body.
      BATCH = 200

      def initialize
        @lock = Mutex.new
        @used_at = {}
        @held = Set.new.compare_by_identity
        @news = {released: [], jobs: [], freed: []}
      end

      # Whether the use is new.
      def use(name, now)
        @lock.synchronize do
          known = @used_at.key?(name)
          @used_at[name] = now if known || @used_at.size < MAX_USES
          !known && @used_at.key?(name)
        end
      end

      def hold(permit)
        @lock.synchronize { @held << permit }
      end

      # How many running jobs have a permit of the same quota and value.
      def holding(permit)
        @lock.synchronize { @held.count { |other| other.beside?(permit) } }
      end

      def release(permit)
        @lock.synchronize { @held.delete(permit) }
        add(:released, permit.lease)
      end

      def add(kind, entry)
        @lock.synchronize { @news[kind] << entry if @news[kind].size < MAX_WAITING }
      end

      # The calls that renew every permit and use.
      def renewals(now)
        @lock.synchronize do
          @used_at.delete_if { |_, at| now - at > USE_SECONDS }
          batches = @held.map(&:lease).each_slice(BATCH).to_a
          batches << [] if batches.empty? && !@used_at.empty?
          batches.map { |leases| {uses: @used_at.keys, held: leases} }
        end
      end

      # Takes as much news as one call has room for, or nil.
      def take_news
        @lock.synchronize { @news.transform_values { |entries| entries.shift(BATCH) } if @news.each_value.any?(&:any?) }
      end

      # Keeps news that did not get through. That a job was deferred is left out: it may since have run elsewhere.
      def put_back(news)
        news.each { |kind, entries| entries.each { |entry| add(kind, entry) } }
        @lock.synchronize { @news[:jobs].reject! { |job| job[:waiting] } }
      end
    end
  end
end
