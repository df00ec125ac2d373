# frozen_string_literal: true

module Sluice
  module Sidekiq
    # The Sidekiq that the gem runs in, whose configuration changed shape in 6.5 and in 7.
    class Host
      def initialize(config)
        @config = config
      end

      def logger
        @config.logger
      end

      def queues
        (@config.respond_to?(:capsules) ? @config.capsules.values.flat_map(&:queues) : option(:queues)).uniq
      end

      def dead_max_jobs
        option(:dead_max_jobs)
      end

      def redis(&block)
        ::Sidekiq.redis(&block)
      end

      def script(source, keys, arguments)
        redis do |redis|
          # Only through its own method does redis-namespace add its prefix.
          next redis.eval(source, keys, arguments) if redis.respond_to?(:namespace)

          redis.call("EVAL", source, keys.size, *keys, *arguments)
        end
      end

      private

      def option(name)
        @config.respond_to?(:[]) ? @config[name] : @config.options[name]
      end
    end
  end
end
