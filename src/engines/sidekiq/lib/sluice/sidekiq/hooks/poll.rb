# frozen_string_literal: true

require_relative "push"

module Sluice
  module Sidekiq
    module Hooks
      # Lends Sidekiq's scheduler to Turns, and tells Push that what the scheduler enqueues is not new.
      module Poll
        def self.install
          require "sidekiq/scheduled"
          ::Sidekiq::Scheduled::Poller.prepend(self)
        end

        def start
          Sluice::Sidekiq.gate.turns.poller = self
          super
        end

        def enqueue
          Push.within(Push::AGAIN) { super }
        end
      end
    end
  end
end
