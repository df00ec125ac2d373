# frozen_string_literal: true

require_relative "background"
require_relative "bell"
require_relative "clock"
require_relative "connection"
require_relative "disk_cache"
require_relative "reports"
require_relative "stream"

module Sluice
  module Sidekiq
    # A process's tie to its server. One thread alone fetches rules and reports, so they cannot arrive out of order.
    class Link
      INTERVAL_SECONDS = 2
      FIRST_RETRY_SECONDS = 0.25
      REJECTED_PAUSE_SECONDS = 15
      TIMEOUT_SECONDS = 5
      LEAVE_SECONDS = 1
      POLL_SECONDS = 0.005

      # The rules in force, or nil if there are none at all.
      attr_reader :rules

      # Why a change would not reach this process, or nil.
      attr_reader :problem

      # The block hears of each exchange that succeeded.
      def initialize(settings, logger, tally, &in_touch)
        @settings = settings
        @logger = logger
        @tally = tally
        @in_touch = in_touch
        @cache = DiskCache.new(settings, logger)
        @reports = Reports.new(settings.name, tally)
        @news = Bell.new
        @rules = @cache.load
        @problem = "Sluice at #{settings.url} has not answered yet"
        @known_to_server = @attempted = @consuming = @rejected = @warned = false
      end

      def start
        stream = Stream.new(@settings, @logger, method(:revision))
        @threads = [Background.thread("sync") { sync }, Background.thread("stream") { stream.follow { @news.ring } }]
      end

      # For a process that is to run jobs. Waits for fresh rules, and raises if the server refuses this process.
      def await_rules(seconds)
        @consuming = true
        await(seconds) { @known_to_server || @rejected }
        raise Error, "#{@problem}. Check the token, the URL and the environment." if @rejected

        warn_once unless @known_to_server
      end

      # For one that only enqueues them, which does not wait for a second try.
      def await_attempt(seconds)
        await(seconds) { @attempted }
        warn_once unless @known_to_server
      end

      def revision
        @rules&.revision
      end

      def close
        @threads.each(&:kill)
        return unless @known_to_server

        Background.thread("leave") do
          @threads.first.join
          @reports.deliver(Connection.new(@settings, LEAVE_SECONDS), revision, leaving: true)
        rescue StandardError => e
          @logger.debug("Sluice's last report was not delivered: #{e.message}")
        end.join(LEAVE_SECONDS)
      end

      private

      def await(seconds)
        deadline = Clock.seconds + seconds
        sleep POLL_SECONDS until yield || Clock.seconds >= deadline
      end

      def sync
        connection = Connection.new(@settings, TIMEOUT_SECONDS)
        retry_seconds = FIRST_RETRY_SECONDS
        behind = true
        loop do
          exchange(connection, behind)
          retry_seconds = FIRST_RETRY_SECONDS
          behind = @news.wait(INTERVAL_SECONDS)
        rescue Connection::Rejected => e
          failed("Sluice at #{@settings.url} refuses this worker: #{e.message}", rejected: true)
          @news.wait(REJECTED_PAUSE_SECONDS)
        rescue StandardError => e
          failed("Sluice at #{@settings.url} does not answer: #{e.message[0, 200]}", rejected: false)
          @news.wait(retry_seconds * rand(0.5..1.0))
          retry_seconds = [retry_seconds * 2, INTERVAL_SECONDS].min
        end
      end

      def exchange(connection, behind)
        fetch(connection) if behind
        newest = @reports.deliver(connection, revision)
        @news.ring if newest != revision && fetch(connection)
        @logger.info("Sluice at #{@settings.url} is in touch.") if @warned
        @problem = nil
        @rejected = @warned = false
        @in_touch.call
        @known_to_server = @attempted = true
      end

      # Whether there were new rules. The server sends none that are older than the revision it is shown.
      def fetch(connection)
        asked_at = Time.now.to_f
        previous = revision
        answer = connection.get("controlled", previous)
        return false unless answer

        @rules = Rules.new(answer)
        @cache.save(@rules, asked_at, previous)
        true
      end

      def failed(problem, rejected:)
        @warned = false if rejected && !@rejected
        @problem = problem
        @rejected = rejected
        warn_once if @known_to_server || rejected
        @attempted = true
      end

      def warn_once
        return if @warned

        @warned = true
        @logger.warn("#{@problem}. #{consequence}")
      end

      def consequence
        return "The last holds stay, and no job is dropped." if @rules
        return "There are no rules, so new jobs are not routed or limited." unless @consuming

        "There are no rules, so every job is #{@settings.when_unknown == :run ? "run" : "deferred"}."
      end
    end
  end
end
