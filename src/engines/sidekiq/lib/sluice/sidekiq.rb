# frozen_string_literal: true

require "sidekiq"
require_relative "sidekiq/error"
require_relative "sidekiq/hooks/dispatch"
require_relative "sidekiq/hooks/fetch"
require_relative "sidekiq/hooks/poll"
require_relative "sidekiq/hooks/push"
require_relative "sidekiq/host"
require_relative "sidekiq/runtime"
require_relative "sidekiq/settings"

module Sluice
  # Puts a process that runs or enqueues Sidekiq's jobs under the control of a Sluice server.
  module Sidekiq
    @lock = Mutex.new

    class << self
      # Call once, from an initializer. A process that runs no jobs connects when it first enqueues one. Settings lists
      # the options.
      def install(**options)
        @options = options
        Hooks::Push.install
        ::Sidekiq.configure_server do |config|
          @settings = Settings.new(**options)
          @host = Host.new(config)
          [Hooks::Dispatch, Hooks::Fetch, Hooks::Poll].each(&:install)
          config.on(:startup) { gate }
        end
      end

      # Why an operator's change would not reach this process, or nil if it would. Never blocks.
      def problem
        return "This process has neither started Sidekiq nor enqueued a job" unless @pid == Process.pid

        @runtime ? @runtime.problem : @wrong_setting
      end

      def healthy?
        problem.nil?
      end

      # Blocks for the start-up wait.
      # @api private
      def gate
        runtime.gate(@host)
      end

      # Nil if the settings are wrong, which must not keep a web process from enqueuing.
      # @api private
      def admissions
        runtime&.admissions
      end

      private

      # Threads do not survive a fork, so each process opens its own.
      def runtime
        return @runtime if @pid == Process.pid

        @lock.synchronize do
          unless @pid == Process.pid
            @runtime = open_runtime
            @pid = Process.pid
          end
          @runtime
        end
      end

      def open_runtime
        runtime = Runtime.new(@settings || Settings.new(**@options), ::Sidekiq.logger)
        pid = Process.pid
        # Sidekiq's shutdown event comes before the last jobs end, whose outcomes would be lost.
        at_exit { runtime.close if Process.pid == pid }
        runtime
      rescue Error, ArgumentError => e
        raise if @settings

        @wrong_setting = e.message
        ::Sidekiq.logger.warn("This process enqueues jobs with no routes, limits or unique keys. #{e.message}")
        nil
      end
    end
  end
end
