# frozen_string_literal: true

require "fileutils"
require "json"
require_relative "rules"

module Sluice
  module Sidekiq
    # The last rules, in a file that processes may share.
    class DiskCache
      FORMAT = 1

      def initialize(settings, logger)
        @settings = settings
        @logger = logger
        @warned = false
      end

      def load
        Rules.new(read)
      rescue Errno::ENOENT
        nil
      rescue StandardError => e
        @logger.warn("Ignoring Sluice's cached rules: #{e.message[0, 200]}")
        nil
      end

      # Saves rules that were asked for at the given time, unless a process that asked later has saved its own.
      def save(rules, asked_at, previous_revision)
        path = @settings.cache_file
        FileUtils.mkdir_p(File.dirname(path), mode: 0o700)
        File.open("#{path}.lock", "w", 0o600) do |lock|
          lock.flock(File::LOCK_EX)
          replace(path, rules.to_h.merge("format" => FORMAT, "askedAt" => asked_at)) unless newer?(asked_at, previous_revision)
        end
      rescue StandardError => e
        unless @warned
          @logger.warn("Cannot cache Sluice's rules (#{e.message}). A restart during an outage will not have them; " \
                       "set a cache_directory that this process can write.")
        end
        @warned = true
      end

      private

      def read
        saved = JSON.parse(File.read(@settings.cache_file, encoding: Encoding::UTF_8))
        raise IOError, "the file has another format" unless saved.is_a?(Hash) && saved["format"] == FORMAT

        saved
      end

      def newer?(asked_at, previous_revision)
        saved = read
        saved["revision"] != previous_revision && saved["askedAt"].to_f > asked_at
      rescue Errno::ENOENT, IOError, JSON::ParserError
        false
      end

      def replace(path, content)
        File.open("#{path}.new", "w", 0o600) do |file|
          file.write(JSON.generate(content))
          file.fsync
        end
        File.rename("#{path}.new", path)
      end
    end
  end
end
