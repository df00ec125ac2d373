# frozen_string_literal: true

require "digest"
require "socket"
require "uri"

module Sluice
  module Sidekiq
    # The options of Sluice::Sidekiq.install, checked.
    class Settings
      attr_reader :url, :token, :environment, :startup_wait, :when_unknown

      def initialize(url: ENV["SLUICE_URL"], token: ENV["SLUICE_TOKEN"], environment: nil, name: nil,
                     startup_wait: 5, cache_directory: nil, when_unknown: :defer)
        @url = parse(url.to_s.strip)
        @token = token.to_s.strip
        @environment = presence(environment)
        @name = presence(name)
        @startup_wait = startup_wait
        @cache_directory = presence(cache_directory)
        @when_unknown = when_unknown
        raise Error, "Sluice needs a worker token: pass token: or set SLUICE_TOKEN." if @token.empty?
        raise Error, "Sluice's token holds a space or a character that is not ASCII." unless @token.match?(/\A[!-~]+\z/)
        raise Error, "when_unknown is :defer or :run, not #{when_unknown.inspect}." unless %i[defer run].include?(when_unknown)
        raise Error, "startup_wait is a number of seconds, from 0." unless startup_wait.is_a?(Numeric) && startup_wait >= 0
      end

      def name
        @name || "#{Socket.gethostname}:#{Process.pid}"
      end

      def cache_file
        fingerprint = Digest::SHA256.hexdigest([url, environment, token].join("\n"))
        File.expand_path("sidekiq-#{fingerprint[0, 32]}.json", @cache_directory || "~/.cache/sluice")
      end

      # The default would show the token in any error message about this object.
      def inspect
        "#<#{self.class} #{url}>"
      end

      private

      def parse(text)
        url = URI.parse(text.sub(%r{/+\z}, ""))
        raise URI::InvalidURIError unless url.is_a?(URI::HTTP) && presence(url.host) && !url.userinfo && !url.query

        url
      rescue URI::InvalidURIError
        raise Error, "Sluice needs a URL such as http://127.0.0.1:8470, with no password or query: " \
                     "pass url: or set SLUICE_URL.", cause: nil
      end

      def presence(value)
        text = value.to_s.strip
        text unless text.empty?
      end
    end
  end
end
