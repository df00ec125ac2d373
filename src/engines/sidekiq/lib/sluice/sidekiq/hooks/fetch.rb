# frozen_string_literal: true

module Sluice
  module Sidekiq
    module Hooks
      # Leaves the paused queues out of each fetch. The others keep their order, strict or drawn by weight, and with none
      # left Sidekiq sleeps for as long as it would have waited.
      module Fetch
        def self.install
          require "sidekiq/fetch"
          ::Sidekiq::BasicFetch.prepend(self)
        end

        def queues_cmd
          paused = (@sluice_link ||= Sluice::Sidekiq.gate.link_for_fetching).rules&.paused_keys
          paused ? super - paused : super
        end
      end
    end
  end
end
