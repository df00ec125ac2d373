# frozen_string_literal: true

require "json"
require "net/http"
require "openssl"
require "zlib"

module Sluice
  module Sidekiq
    # One kept-alive connection to the server, for one thread at a time.
    class Connection
      # The server will not take this request, however often it is sent.
      class Rejected < StandardError; end

      # The same, because of what the request holds.
      class Invalid < Rejected; end

      ERRORS = %w[301 308 401 403 404].to_h { |code| [code, Rejected] }.merge("400" => Invalid, "413" => Invalid).freeze

      # What a call can fail with. Any other error, such as a web request's time-out, is the calling thread's own.
      FAILURES = [Rejected, IOError, SystemCallError, SocketError, Net::OpenTimeout, Net::ReadTimeout, Net::WriteTimeout,
                  Net::HTTPBadResponse, Net::ProtocolError, OpenSSL::SSL::SSLError, JSON::JSONError, Zlib::Error].freeze

      # Longer than the pause between two reports.
      KEEP_ALIVE_SECONDS = 10

      def initialize(settings, timeout_seconds)
        @settings = settings
        @http = Net::HTTP.new(settings.url.hostname, settings.url.port)
        @http.use_ssl = settings.url.scheme == "https"
        @http.open_timeout = @http.read_timeout = @http.write_timeout = timeout_seconds
        @http.keep_alive_timeout = KEEP_ALIVE_SECONDS
        @http.max_retries = 0
      end

      # The parsed answer, or nil if it is still the revision that is held.
      def get(resource, revision)
        response = call(Net::HTTP::Get.new(path(resource), revision ? {"If-None-Match" => %("#{revision}")} : {}))
        JSON.parse(accepted(response).body) unless response.code == "304"
      end

      def post(resource, body)
        request = Net::HTTP::Post.new(path(resource), "Content-Type" => "application/json")
        request.body = JSON.generate(body)
        JSON.parse(accepted(call(request)).body)
      end

      # Yields the stream's bytes as they come, until it ends.
      def stream(revision, &block)
        headers = {"Accept" => "text/event-stream", "Accept-Encoding" => "identity", "Last-Event-ID" => revision,
                   "Prefer" => "return=minimal"}
        call(Net::HTTP::Get.new(path("stream"), headers.compact)) { |response| accepted(response).read_body(&block) }
      end

      def close
        @http.finish if @http.started?
      end

      private

      def call(request, &block)
        request["Authorization"] = "Bearer #{@settings.token}"
        @http.start unless @http.started?
        @http.request(request, &block)
      end

      def path(resource)
        query = "?#{URI.encode_www_form(env: @settings.environment)}" if @settings.environment
        "#{@settings.url.path}/sdk/v1/#{resource}#{query}"
      end

      def accepted(response)
        return response if response.code == "200"

        detail = JSON.parse(response.body)["detail"] if response.content_type == "application/problem+json"
        raise ERRORS.fetch(response.code, IOError), ["HTTP #{response.code}", *detail].join(", ")
      end
    end
  end
end
