# frozen_string_literal: true

require "digest"
require "json"
require_relative "job"

module Sluice
  module Sidekiq
    # The option +sluice_unique+ of one job, checked.
    class Unique
      DEFAULTS = {"until" => "started", "ttl" => 3_600}.freeze
      TTL_SECONDS = (1..30 * 86_400).freeze
      MAX_KEY_BYTES = 1_000
      EXAMPLE = "{key: ->(id) { id }, until: :finished, ttl: 600}"

      class << self
        # Takes the option out of the payload. Nil if there is none, or its key is nil.
        def take(job)
          option = job.fields.delete(Job::STAMP)
          return unless option
          raise ArgumentError, "sluice_unique of #{job.worker} is a hash such as #{EXAMPLE}." unless option.is_a?(Hash)

          option = DEFAULTS.merge(option.transform_keys(&:to_s))
          unless option.keys.sort == %w[key ttl until]
            raise ArgumentError, "sluice_unique of #{job.worker} takes key, and optionally until and ttl: #{EXAMPLE}."
          end

          key = option["key"].respond_to?(:call) ? option["key"].call(*arguments(job)) : option["key"]
          new(job, key, option["until"].to_s, option["ttl"]) unless key.nil?
        end

        # For a job that is enqueued unchecked. A stamp stays.
        def forget_option(fields)
          fields.delete(Job::STAMP) unless fields[Job::STAMP].is_a?(String)
        end

        private

        def arguments(job)
          job.active_job ? ::ActiveJob::Arguments.deserialize(job.active_job["arguments"]) : job.fields["args"]
        end
      end

      def initialize(job, key, ending, ttl)
        about = "sluice_unique of #{job.worker}"
        raise ArgumentError, "#{about} lasts until :started or :finished, not #{ending.inspect}." unless %w[started finished].include?(ending)
        raise ArgumentError, "#{about} has a ttl from 1 s to 30 days, not #{ttl.inspect}." unless ttl.is_a?(Numeric) && TTL_SECONDS.cover?(ttl.to_f)

        @key = text(key)
        raise ArgumentError, "#{about} has an empty key. Give nil for a job that is not unique." if @key.empty?

        @until = ending
        @ttl_millis = (ttl.to_f * 1000).round
        # A job that is offered again under its id is no duplicate of itself.
        @holder = Digest::SHA256.hexdigest(job.id)[0, 16]
      end

      def stamp
        "#{@until}:#{@holder}:#{@key}"
      end

      def to_h
        {key: @key, until: @until, ttlMillis: @ttl_millis, holder: @holder}
      end

      private

      # A record's to_s holds its address in memory, which would make every key a new one.
      def text(key)
        return text(JSON.generate(key.map { |part| text(part) })) if key.is_a?(Array)

        text = (key.respond_to?(:to_global_id) ? key.to_global_id : key).to_s.dup.force_encoding(Encoding::UTF_8)
        text.valid_encoding? && text.bytesize <= MAX_KEY_BYTES ? text : Digest::SHA256.hexdigest(text)
      end
    end
  end
end
