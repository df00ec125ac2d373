# frozen_string_literal: true

module Sluice
  module Sidekiq
    # What to do with a fetched job: :run, :defer, :drop, :pause or :forward.
    #
    # +counter+ is the report's field for it, or nil if it is not counted. A deferral without +delay_seconds+ takes the
    # next return slot. +detail+ is the reason for a drop, or the queue to forward to.
    Verdict = Struct.new(:action, :counter, :delay_seconds, :detail) do
      def run?
        action == :run
      end
    end

    class Verdict
      RUN = new(:run).freeze
      HELD = new(:defer, "deferred").freeze
      LIMITED = new(:defer, "limited").freeze
      PAUSED = new(:pause, "paused").freeze
      UNKNOWN = new(:defer).freeze
    end
  end
end
