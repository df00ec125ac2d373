# frozen_string_literal: true

Gem::Specification.new do |spec|
  spec.name = "sluice-sidekiq"
  spec.version = "0.2.0"
  spec.summary = "Holds, drops, limits and routes Sidekiq jobs on the orders of a Sluice server."
  spec.authors = ["The Sluice project"]
  spec.files = Dir.glob("lib/**/*.rb", base: __dir__)
  spec.required_ruby_version = ">= 2.7"
  spec.add_dependency "sidekiq", ">= 6.4", "< 9"
end
