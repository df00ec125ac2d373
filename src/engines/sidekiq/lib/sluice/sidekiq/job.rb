# frozen_string_literal: true

require "zlib"

module Sluice
  module Sidekiq
    # A job's payload as the rules see it.
    class Job
      # The field under which a unique job carries its stamp.
      STAMP = "sluice_unique"
      STAMP_FORM = /\A(started|finished):\h{1,16}:.{1,1000}\z/m.freeze

      TENANT_ATTRIBUTES = %w[tenant namespace project group user].freeze
      MAX_KEY_BYTES = 255

      # Times are seconds before Sidekiq 8 and milliseconds from then on. As milliseconds, this is in 1973.
      SMALLEST_EPOCH_MILLIS = 100_000_000_000

      attr_reader :fields, :worker

      # The JSON as it was fetched, or nil for a job that is being enqueued.
      attr_reader :payload

      attr_accessor :queue

      def initialize(fields, queue, payload = nil)
        @fields = fields
        @queue = queue
        @payload = payload
        @worker = (fields["wrapped"] || fields["class"]).to_s
      end

      def id
        short(fields["jid"])
      end

      def attribute(name)
        value = fields["meta.root_namespace"] if name == "namespace"
        value = fields["meta.#{name}"] if value.nil?
        value.nil? ? (queue if name == "queue") : value.to_s.scrub
      end

      def attributes
        names = fields.filter_map { |key, value| key.delete_prefix("meta.") if key.start_with?("meta.") && !value.nil? }
        names << "namespace" if names.include?("root_namespace")
        names.to_h { |name| [name, attribute(name)] }
      end

      # The value that the job counts under in a limit with that +per+. Jobs that lack it share the empty one.
      def value_of(per)
        per ? short(attribute(per)) : ""
      end

      def tags
        Array(fields["tags"]).map(&:to_s) + attribute("tags").to_s.split(",").map(&:strip)
      end

      # The attribute and the value that say whose job it is, or nil.
      def tenant
        TENANT_ATTRIBUTES.each do |name|
          value = attribute(name)
          return [name, value] if value&.match?(/\S/)
        end
        nil
      end

      def stamp
        stamp = fields[STAMP]
        stamp if stamp.is_a?(String) && stamp.valid_encoding? && stamp.match?(STAMP_FORM)
      end

      # How long it has been in its queue, or nil if it does not say.
      def latency_millis
        enqueued_at = fields["enqueued_at"]
        return unless enqueued_at.is_a?(Numeric)

        enqueued_at *= 1000.0 if enqueued_at < SMALLEST_EPOCH_MILLIS
        [Process.clock_gettime(Process::CLOCK_REALTIME, :float_millisecond) - enqueued_at, 0.0].max
      end

      # What ActiveJob serialised, or nil for a plain job.
      def active_job
        data = fields["args"].first if fields["wrapped"]
        data if data.is_a?(Hash) && data.key?("job_class")
      end

      private

      def short(value)
        text = value.to_s.scrub
        text.bytesize <= MAX_KEY_BYTES ? text : text.byteslice(0, MAX_KEY_BYTES - 8).scrub("") + Zlib.crc32(text).to_s(16)
      end
    end
  end
end
