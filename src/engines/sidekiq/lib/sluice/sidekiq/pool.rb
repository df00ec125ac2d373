# frozen_string_literal: true

require_relative "connection"

module Sluice
  module Sidekiq
    # Kept-alive connections, as many as there are callers at once. Thread-safe.
    class Pool
      def initialize(settings, timeout_seconds)
        @settings = settings
        @timeout_seconds = timeout_seconds
        @lock = Mutex.new
        @idle = []
      end

      def post(resource, body)
        connection = @lock.synchronize { @idle.pop } || Connection.new(@settings, @timeout_seconds)
        answer = connection.post(resource, body)
      ensure
        # After an interrupt, such as a web request's time-out, the next caller would read this one's answer.
        answer ? @lock.synchronize { @idle.push(connection) } : connection&.close
      end
    end
  end
end
