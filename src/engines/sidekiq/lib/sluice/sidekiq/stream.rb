# frozen_string_literal: true

require_relative "connection"

module Sluice
  module Sidekiq
    # Listens to the server's stream, only to hear at once that there is a new revision.
    class Stream
      # Three missed heartbeats, and a little over.
      MAX_SILENCE_SECONDS = 10
      PAUSE_SECONDS = (1.0..5.0).freeze
      REJECTED_PAUSE_SECONDS = (15.0..30.0).freeze

      # Enough for an event's id. Its data is one long line that is of no use here.
      LINE_BYTES_KEPT = 256

      def initialize(settings, logger, held_revision)
        @connection = Connection.new(settings, MAX_SILENCE_SECONDS)
        @logger = logger
        @held_revision = held_revision
      end

      # Never returns. Yields whenever the server names a revision other than the one held.
      def follow(&block)
        loop do
          listen(&block)
          sleep rand(PAUSE_SECONDS)
        rescue StandardError => e
          @logger.debug("Sluice's stream is down: #{e.message}")
          sleep rand(e.is_a?(Connection::Rejected) ? REJECTED_PAUSE_SECONDS : PAUSE_SECONDS)
        end
      end

      private

      def listen
        unfinished = "".b
        @connection.stream(@held_revision.call) do |bytes|
          *lines, last = (unfinished + bytes).split("\n", -1)
          unfinished = last.to_s.byteslice(0, LINE_BYTES_KEPT)
          id = lines.reverse_each.find { |line| line.start_with?("id: ") }
          yield if id && id.delete_prefix("id: ") != @held_revision.call
        end
      end
    end
  end
end
