# frozen_string_literal: true

module Sluice
  module Sidekiq
    # The heaviest tenants of one worker in one queue, for one report, in bounded memory.
    class Tenants
      # When this many are counted, all but the heaviest quarter are forgotten.
      MAX_COUNTED = 64
      MAX_REPORTED = 5

      # Longer values are left out: a shortened one would name another tenant.
      MAX_VALUE_BYTES = 100

      def initialize
        @counts = {}
      end

      def add(tenant, enqueued, started)
        return if tenant.nil? || tenant.last.bytesize > MAX_VALUE_BYTES

        @counts = heaviest(MAX_COUNTED / 4).to_h if @counts.size >= MAX_COUNTED
        counts = @counts[tenant] ||= [0, 0]
        counts[0] += enqueued
        counts[1] += started
      end

      # The starts are a sample's, and are scaled to the true number.
      def report(scale)
        heaviest(MAX_REPORTED).map do |(attribute, value), (enqueued, started)|
          {"attribute" => attribute, "value" => utf8(value), "enqueued" => enqueued, "started" => (started * scale).floor}
        end
      end

      private

      def heaviest(number)
        @counts.max_by(number) { |_, counts| counts.sum }
      end

      def utf8(value)
        value.dup.force_encoding(Encoding::UTF_8).scrub
      end
    end
  end
end
