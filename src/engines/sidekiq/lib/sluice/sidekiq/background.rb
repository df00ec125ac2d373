# frozen_string_literal: true

module Sluice
  module Sidekiq
    # Starts the gem's threads.
    module Background
      def self.thread(name, &work)
        # A thread inherits the interrupt mask of the one that starts it, and a masked thread would hold up the exit.
        thread = Thread.new { Thread.handle_interrupt(Object => :immediate, &work) }
        thread.name = "sluice-#{name}"
        # Or Puma warns of it before a fork. A child starts its own.
        thread.thread_variable_set(:fork_safe, true)
        thread
      end
    end
  end
end
