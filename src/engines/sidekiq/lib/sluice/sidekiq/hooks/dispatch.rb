# frozen_string_literal: true

module Sluice
  module Sidekiq
    module Hooks
      # Stands between the fetch of a job and its execution. A middleware would come too late: by then Sidekiq has logged
      # the job and will count it as processed, and it charges any error in putting the job back to the job's retries.
      module Dispatch
        def self.install
          require "sidekiq/processor"
          processor = ::Sidekiq::Processor
          unless processor.private_method_defined?(:dispatch) || processor.method_defined?(:dispatch)
            raise Error, "sluice-sidekiq does not work with Sidekiq #{::Sidekiq::VERSION}."
          end

          processor.prepend(self)
        end

        private

        # Nearly all that the gem costs a quick job is here. Each method that it called would add a third of a percent, so
        # a job that is under no control and need not be measured is counted in place.
        def dispatch(fields, queue, payload)
          return super unless fields.is_a?(Hash)

          workers = (@sluice_link ||= Sluice::Sidekiq.gate.link).rules&.shortcuts&.[](queue)
          work = workers && workers[fields["wrapped"] || fields["class"]]
          unless work && work.skips > 0 && !fields["sluice_unique"]
            return (@sluice_gate ||= Sluice::Sidekiq.gate).pass(fields, queue, payload) { super }
          end

          begin
            work.skips -= 1
            work.started += 1
            super
            work.succeeded += 1
          rescue StandardError => e
            work.failed += 1 unless Gate.interruption?(e)
            raise
          end
        end
      end
    end
  end
end
