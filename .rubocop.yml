AllCops:
  NewCops: enable
  SuggestExtensions: false
  TargetRubyVersion: 2.7
  # Every Ruby file is linted but those listed here, which were written without RuboCop. Add no file to the list, and
  # remove a file's line when you rewrite it.
  Exclude:
    - "**/target/**/*"
    - src/acceptance/src/test/resources/sidekiq/app.rb
    - src/acceptance/src/test/resources/sidekiq/parts_test.rb
    - src/acceptance/src/test/resources/sidekiq/producer.rb
    - src/acceptance/src/test/resources/sidekiq/surgery.rb
    - src/bench/src/main/ruby/sidekiq_api.rb
    - src/bench/src/main/ruby/sidekiq_app.rb
    - src/bench/src/main/ruby/sidekiq_flow_app.rb
    - src/engines/sidekiq/example/app.rb
    - src/engines/sidekiq/lib/sluice/sidekiq.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/admissions.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/background.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/backlog.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/bell.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/clock.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/connection.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/depths.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/disk_cache.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/error.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/gate.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/hooks/dispatch.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/hooks/fetch.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/hooks/poll.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/hooks/push.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/host.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/job.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/judge.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/keeper.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/lateness.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/ledger.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/link.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/permit.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/pool.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/questions.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/reports.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/return_slots.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/routing.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/rules.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/runtime.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/settings.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/shares.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/shelf.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/stream.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/tally.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/tenants.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/throttle.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/turns.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/unique.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/verdict.rb
    - src/engines/sidekiq/lib/sluice/sidekiq/work.rb
    - src/engines/sidekiq/sluice-sidekiq.gemspec
    - src/testbed/src/main/ruby/sidekiq_app.rb

Layout/SpaceInsideHashLiteralBraces:
  EnforcedStyle: no_space

Style/StringLiterals:
  EnforcedStyle: double_quotes
