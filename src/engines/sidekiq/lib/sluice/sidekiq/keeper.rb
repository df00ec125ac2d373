# frozen_string_literal: true

require "securerandom"
require_relative "background"
require_relative "bell"
require_relative "clock"
require_relative "ledger"
require_relative "pool"

module Sluice
  module Sidekiq
    # Talks to the server of limits and unique keys, and renews this process's permits in the background. After a call
    # that failed no job waits for the server, until the background has got through again. With nothing to tell it makes
    # no call. Thread-safe.
    class Keeper
      INTERVAL_SECONDS = 1
      TIMEOUT_SECONDS = 2

      # The server holds an answer back for up to 5 s.
      PERMIT_TIMEOUT_SECONDS = 7

      def initialize(settings, logger, revision)
        @logger = logger
        @revision = revision
        @quick = Pool.new(settings, TIMEOUT_SECONDS)
        @patient = Pool.new(settings, PERMIT_TIMEOUT_SECONDS)
        @instance = SecureRandom.uuid
        @ledger = Ledger.new
        @news = Bell.new
        @processes = {}.freeze
        @renew_at = 0
        @away = @closing = false
      end

      def start
        @thread = Background.thread("upkeep") { keep }
      end

      # Sends what is left, for a second at most.
      def close
        @closing = true
        @news.ring
        @thread.join(INTERVAL_SECONDS) unless @away
        @thread.kill
      end

      def away?
        @away
      end

      # The server's answer, or nil if it or its Redis is away.
      def permit(request)
        call { @patient.post("permits", request.merge(revision: @revision.call)) }
      end

      # The same.
      def admit(request)
        call do
          answer = @quick.post("admit", request.merge(revision: @revision.call))
          answer["checked"] ? answer : raise(IOError, answer["reason"])
        end
      end

      # Has this process counted among those that share a quota.
      def uses(name)
        return unless @ledger.use(name, Clock.seconds)

        @renew_at = 0
        @news.ring
      end

      # How many processes shared a quota when the server last said, or 0 if it never has.
      def processes(name)
        @processes.fetch(name, 0)
      end

      def hold(permit)
        @ledger.hold(permit)
      end

      def holding(permit)
        @ledger.holding(permit)
      end

      def release(permit)
        @ledger.release(permit)
        @news.ring
      end

      # Tells what became of a job that counts against a largest backlog.
      def sighted(job, limit, waiting:)
        @ledger.add(:jobs, {worker: job.worker, value: job.value_of(limit.per), jobId: job.id, waiting: waiting})
        @news.ring
      end

      # Frees a job's unique key before it returns, or as soon as the server is back.
      def free(job)
        free_soon(job) unless call { upkeep(freed: [{worker: job.worker, stamp: job.stamp}]) }
      end

      def free_soon(job)
        @ledger.add(:freed, {worker: job.worker, stamp: job.stamp})
        @news.ring
      end

      private

      def keep
        last = false
        until last
          @away ? sleep(INTERVAL_SECONDS) : @news.wait(INTERVAL_SECONDS)
          last = @closing
          exchange
        end
      end

      def exchange
        was_away = @away
        renew(was_away) if was_away || Clock.seconds >= @renew_at
        tell
        return unless was_away

        @away = false
        @logger.info("Sluice checks limits and unique keys again.")
      rescue StandardError => e
        failed(e)
      end

      def renew(must_call)
        @renew_at = Clock.seconds + INTERVAL_SECONDS
        calls = @ledger.renewals(Clock.seconds)
        calls << {} if calls.empty? && must_call
        calls.each { |body| @processes = @processes.merge(upkeep(body).fetch("processes")).freeze }
      end

      # For a second at most, so that a steady flow of news cannot put off the renewals.
      def tell
        deadline = Clock.seconds + INTERVAL_SECONDS
        while (news = @ledger.take_news)
          upkeep(news)
          return @news.ring if Clock.seconds > deadline
        end
      rescue StandardError => e
        @ledger.put_back(news) unless about_the_request?(e)
        raise
      end

      def upkeep(body)
        @quick.post("upkeep", body.merge(instance: @instance))
      end

      def call
        yield unless @away
      rescue *Connection::FAILURES => e
        about_the_request?(e) ? @logger.warn("Sluice cannot check a job: #{e.message[0, 200]}") : failed(e)
        nil
      end

      def about_the_request?(error)
        error.is_a?(Connection::Invalid) || error.is_a?(JSON::GeneratorError)
      end

      def failed(error)
        return if @away

        @away = true
        @logger.warn("Sluice cannot check limits and unique keys, so this process keeps to its share of each limit: " \
                     "#{error.message[0, 200]}")
      end
    end
  end
end
