# frozen_string_literal: true

require "securerandom"
require_relative "clock"

module Sluice
  module Sidekiq
    # One job's claim on a quota. The asker names it, and so can give it back even if the server's answer is lost.
    class Permit
      attr_reader :quota, :value, :id

      def initialize(quota, value)
        @quota = quota
        @value = value
        @id = SecureRandom.hex(8)
        @used_at = nil
      end

      # Notes that the job starts.
      def use
        @used_at = Clock.millis
      end

      def beside?(other)
        quota.name == other.quota.name && value == other.value
      end

      def lease
        {quota: quota.name, value: value, permit: id, heldMillis: @used_at ? (Clock.millis - @used_at).round : -1}
      end
    end
  end
end
