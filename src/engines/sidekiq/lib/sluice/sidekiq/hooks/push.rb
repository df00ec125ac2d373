# frozen_string_literal: true

require_relative "../unique"

module Sluice
  module Sidekiq
    module Hooks
      # Stands between the client middleware and Redis. A middleware would miss attributes that a later one adds, would
      # take a unique key for a job that a later one stops or that runs inline, and could not split a bulk push by queue.
      module Push
        # The context of a job that was enqueued before. To refuse it would be to lose it.
        AGAIN = :again

        # The context of a bulk push, which Sidekiq may cut into batches.
        Bulk = Struct.new(:slow_down)

        # Before Sidekiq 7 the batches are cut here.
        module Setter
          def perform_bulk(*)
            Push.in_bulk { super }
          end
          ruby2_keywords :perform_bulk
        end

        class << self
          def install
            ::Sidekiq::Client.prepend(self)
            ::Sidekiq::Job::Setter.prepend(Setter)
          end

          def context
            Thread.current[:sluice_push]
          end

          def within(inner)
            outer = context
            Thread.current[:sluice_push] = inner
            yield
          ensure
            Thread.current[:sluice_push] = outer
          end

          # Raises a slow-down only after the last batch, so that it lists every job that is left.
          def in_bulk(&block)
            return yield if context

            bulk = Bulk.new
            within(bulk, &block).tap { raise bulk.slow_down if bulk.slow_down }
          end

          def enqueued_before?(item)
            item.is_a?(Hash) && (item.key?("created_at") || item.key?("enqueued_at") || item.key?("error_class"))
          end

          def faked?
            defined?(::Sidekiq::Testing) && ::Sidekiq::Testing.enabled?
          end
        end

        def push(item)
          Push.within((AGAIN if Push.context == AGAIN || Push.enqueued_before?(item))) { super }
        end

        def push_bulk(items)
          Push.in_bulk { super }
        end

        private

        def raw_push(payloads)
          bulk = Push.context
          admissions = Sluice::Sidekiq.admissions unless bulk == AGAIN || Push.faked?
          return super(payloads.each { |fields| Unique.forget_option(fields) }) unless admissions

          slow_down = admissions.enqueue(payloads, bulk&.slow_down) { |batch| super(batch) }
          raise slow_down if slow_down && !bulk

          bulk&.slow_down = slow_down
          true
        end
      end
    end
  end
end
