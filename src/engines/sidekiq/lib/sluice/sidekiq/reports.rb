# frozen_string_literal: true

require "securerandom"

module Sluice
  module Sidekiq
    # Sends the counts so that none is lost or counted twice: a batch is repeated until it is answered.
    class Reports
      def initialize(name, tally)
        @process = {instance: SecureRandom.uuid, name: name}
        @tally = tally
        @number = 0
        @unanswered = nil
      end

      # Returns the server's revision.
      def deliver(connection, revision, leaving: false)
        deliver(connection, revision) if leaving && @unanswered
        @unanswered ||= @tally.drain.merge(batch: @number += 1)
        answer = connection.post("report", @process.merge(@unanswered, revision: revision, leaving: leaving))
        @unanswered = nil
        answer.fetch("revision")
      end
    end
  end
end
