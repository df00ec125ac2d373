# frozen_string_literal: true

module Sluice
  module Sidekiq
    # How much longer than the quickest of late an answer took to be read. The clocks need not agree. Thread-safe.
    class Lateness
      WINDOW_MILLIS = 5_000

      def initialize
        @lock = Mutex.new
        @quickest_by_window = {}
      end

      def of(sent_millis, read_millis)
        took = read_millis - sent_millis
        window = read_millis.div(WINDOW_MILLIS)
        @lock.synchronize do
          @quickest_by_window.delete_if { |earlier, _| earlier < window - 1 }
          @quickest_by_window[window] = [took, *@quickest_by_window[window]].min
          took - @quickest_by_window.values.min
        end
      end
    end
  end
end
