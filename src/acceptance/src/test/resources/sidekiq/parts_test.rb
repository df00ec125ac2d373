# frozen_string_literal: true

require "logger"
require "minitest/autorun"
require "sluice/sidekiq"
require "stringio"
require "tmpdir"

describe Sluice::Sidekiq::ReturnSlots do
  let(:slots) { Sluice::Sidekiq::ReturnSlots.new }

  it "brings a small backlog back within ten seconds, whatever another worker holds" do
    100_000.times { slots.book_seconds("Other", 0) }
    delays = Array.new(300) { slots.book_seconds("Mail", 0) }
    assert_empty(delays.reject { |delay| delay.between?(2, 10) })
  end

  it "spreads a large backlog evenly over five minutes" do
    delays = Array.new(100_000) { slots.book_seconds("Mail", 0) }
    assert_operator delays.max, :<=, 300
    assert_empty(delays.map { |delay| (delay / 30).floor }.tally.values.reject { |jobs| jobs.between?(8_000, 12_000) })
  end

  it "is quick again once the backlog's slots have passed" do
    100_000.times { slots.book_seconds("Mail", 0) }
    assert_operator slots.book_seconds("Mail", 300), :<=, 4
  end
end

describe Sluice::Sidekiq::Reports do
  it "repeats a batch that got no answer, unchanged and before its goodbye" do
    tally = Sluice::Sidekiq::Tally.new
    reports = Sluice::Sidekiq::Reports.new("one", tally)
    sent = []
    server = Object.new
    server.define_singleton_method(:post) { |_, body| (sent << body).one? ? raise(IOError) : {"revision" => "1"} }

    tally.work("default", "Mail").count("deferred")
    assert_raises(IOError) { reports.deliver(server, "1") }
    2.times { tally.work("default", "Mail").count("deferred") }
    reports.deliver(server, "1", leaving: true)

    assert_equal [[1, 1, false], [1, 1, false], [2, 2, true]],
                 (sent.map { |report| [report[:batch], report[:counts].first["deferred"], report[:leaving]] })
  end
end

describe Sluice::Sidekiq::Tally do
  it "leaves out the names that would get a report refused" do
    tally = Sluice::Sidekiq::Tally.new
    ["x" * 256, " ", "\xff", *(1..3_000).map(&:to_s)].each { |name| tally.work(name, name).start(1.0, nil, false) }
    report = tally.drain
    assert_equal (1..2_000).map(&:to_s), (report[:counts].map { |counts| counts["worker"] })
    assert_equal 200, report[:queues].size
  end

  it "reports the engine's capabilities for a consumed queue" do
    tally = Sluice::Sidekiq::Tally.new
    tally.reading("default", 0)
    assert_equal({"title" => "Sidekiq", "capabilities" => %w[stop-fetching multiple-queues sidekiq-store]},
                 tally.drain[:queues].first["engineDetails"])
  end

  it "sums the workers that a queue has no room to name" do
    tally = Sluice::Sidekiq::Tally.new
    600.times { |number| tally.work("default", "Job#{number}").start(2.0, nil, false) }
    queue = tally.drain[:queues].first
    assert_equal [600, 1_200, 501], [queue["started"], queue["latencyMillis"], queue["workers"].size]
    assert_equal ["", 100], queue["workers"].last.values_at("worker", "started")
  end
end

describe Sluice::Sidekiq::Work do
  let(:work) { Sluice::Sidekiq::Work.new }

  def run_job(millis, tenant)
    return work.finish(true, millis, work.start(millis, ["tenant", tenant], true)) unless work.skips > 0

    work.skips -= 1
    work.started += 1
    work.succeeded += 1
  end

  it "measures every job of a worker that runs few" do
    50.times { |number| run_job(number, number < 40 ? "acme" : "globex") }
    counts, tenants = work.drain
    assert_equal [50, 1_225, 1_225, 49], counts.values_at("started", "durationMillis", "latencyMillis", "maxLatencyMillis")
    assert_equal [["acme", 40], ["globex", 10]], (tenants.map { |tenant| tenant.values_at("value", "started") })
  end

  it "estimates the times and tenants of many quick jobs, also where they alternate" do
    srand 1
    200_000.times { |number| (number % 4).zero? ? run_job(9.0, "globex") : run_job(1.0, "acme") }
    counts, tenants = work.drain
    assert_in_epsilon 600_000, counts["durationMillis"], 0.05
    assert_in_epsilon 150_000, tenants.first["started"], 0.05
  end

  it "counts each job once while threads run and reports are taken" do
    threads = Array.new(4) { Thread.new { 500_000.times { run_job(1.0, "acme") } } }
    reports = []
    reports << work.drain until threads.none?(&:alive?) && reports.last.nil?
    reports << work.drain
    assert_equal [2_000_000] * 2, (%w[started succeeded].map { |name| reports.compact.sum { |counts, _| counts[name] } })
  end
end

describe Sluice::Sidekiq::Shares do
  let(:keeper) { Sluice::Sidekiq::Ledger.new.tap { |ledger| ledger.define_singleton_method(:processes) { |name| name.to_i } } }
  let(:clock) { Struct.new(:millis).new(0) }
  let(:shares) { Sluice::Sidekiq::Shares.new(keeper, clock) }

  def granted(processes, rate: nil, concurrency: nil, step_millis: 0)
    quota = Sluice::Sidekiq::Rules::Quota.new(processes.to_s, rate && Sluice::Sidekiq::Rules::Rate.new(rate, 1_000), concurrency, false)
    1_000.times.count { shares.take(Sluice::Sidekiq::Permit.new(quota, "")).run?.tap { clock.millis += step_millis } }
  end

  it "rounds a share down, to nothing if need be" do
    assert_equal [2, 0], [granted(2, concurrency: 5), granted(6, concurrency: 5)]
    assert_equal [30, 0], [granted(3, rate: 11, step_millis: 10), granted(12, rate: 11, step_millis: 10)]
  end

  it "gives none to a process that was never counted" do
    assert_equal 0, granted(0, rate: 1_000, step_millis: 10)
  end

  it "lets a producer use its share at once, and then says how long to wait" do
    waits = Array.new(6) { shares.admit_millis("2", "", Sluice::Sidekiq::Rules::Rate.new(10, 1_000)) }
    assert_equal [0, 0, 0, 0, 0, 200], waits
  end
end

describe Sluice::Sidekiq::Routing do
  it "leaves a job where it is if its diversions lead in a circle" do
    diversions = [%w[a b], %w[b a], %w[c d]].map do |queue, target|
      {"queue" => queue, "target" => target, "attribute" => "tenant", "value" => "acme"}
    end
    routing = Sluice::Sidekiq::Routing.new([], diversions)
    assert_equal [nil, "d"], (%w[a c].map { |queue| routing.diversion(Sluice::Sidekiq::Job.new({"meta.tenant" => "acme"}, queue)) })
  end
end

describe Sluice::Sidekiq::Unique do
  def stamp(option)
    job = Sluice::Sidekiq::Job.new({"class" => "Mail", "jid" => "1", "args" => [7], "sluice_unique" => option}, "default")
    job.fields["sluice_unique"] = Sluice::Sidekiq::Unique.take(job)&.stamp
    job.stamp
  end

  it "makes one key of the forms that a user may give" do
    assert_equal 1, [{key: 7}, {"key" => "7", "until" => "started"}, {key: ->(id) { id }, ttl: 60}].map { |option| stamp(option) }.uniq.size
    assert_nil stamp(key: ->(_) {})
    refute_equal stamp(key: %w[a,b c]), stamp(key: %w[a b,c])
  end

  it "takes a key of any length or encoding" do
    assert_equal 3, ["x" * 5_000, "#{"x" * 4_999}y", "\xff".b].filter_map { |key| stamp(key: key) }.uniq.size
  end

  it "names what is wrong with the option" do
    {true => "hash", {} => "takes key", {key: 1, for: 5} => "takes key", {key: ""} => "empty", {key: 1, ttl: 0} => "ttl",
     {key: 1, until: :done} => ":finished"}.each do |option, named|
      assert_includes assert_raises(ArgumentError) { stamp(option) }.message, named
    end
  end
end

describe Sluice::Sidekiq::DiskCache do
  let(:folder) { Dir.mktmpdir }
  let(:log) { StringIO.new }
  let(:settings) { Sluice::Sidekiq::Settings.new(url: "http://127.0.0.1:1", token: "secret", cache_directory: folder) }
  let(:cache) { Sluice::Sidekiq::DiskCache.new(settings, Logger.new(log)) }
  after { FileUtils.remove_entry(folder) }

  def rules(revision)
    flow = {"pausedQueues" => [], "limits" => {}, "routes" => [], "diversions" => []}
    Sluice::Sidekiq::Rules.new("revision" => revision, "workers" => {"Mäil" => "defer"}, "flow" => flow)
  end

  it "keeps newer rules from a process that lags, in a file for its owner alone" do
    cache.save(rules("3"), 30, "2")
    cache.save(rules("2"), 20, "1")
    assert_equal rules("3").to_h, cache.load.to_h
    assert_equal 0o600, File.stat(settings.cache_file).mode & 0o777
  end

  it "opens a file of release 0.1.0" do
    File.write(settings.cache_file, '{"revision":"7-ab","workers":{"Mail":"defer","Report":"ask"},' \
                                    '"flow":{"pausedQueues":[],"limits":{},"routes":[],"diversions":[]},"format":1,"askedAt":1.5}')
    assert_equal ["7-ab", {"Mail" => "defer", "Report" => "ask"}, {}], cache.load.then { |rules| [rules.revision, rules.workers, rules.limits] }
  end

  it "takes a damaged file for none, and replaces it" do
    ["", "[]", "{\"format\":1}", "{\"format\":1,\"revi"].each do |damage|
      File.write(settings.cache_file, damage)
      assert_nil cache.load
      cache.save(rules("1"), 10, nil)
      assert_equal "1", cache.load.revision
    end
    assert_includes log.string, "Ignoring"
  end
end

describe Sluice::Sidekiq::Settings do
  it "takes values with stray spaces and slashes" do
    settings = Sluice::Sidekiq::Settings.new(url: " http://127.0.0.1:1/ ", token: "secret\n", environment: " ")
    assert_equal ["http://127.0.0.1:1", "secret", nil], [settings.url.to_s, settings.token, settings.environment]
    refute_includes settings.inspect, "secret"
  end

  it "names a wrong setting and shows no secret" do
    {{url: "127.0.0.1:1"} => "URL", {url: "http://me:secret@127.0.0.1:1"} => "URL", {token: " "} => "token",
     {token: "secret\nmore"} => "token", {when_unknown: :drop} => "when_unknown"}.each do |wrong, named|
      error = assert_raises(Sluice::Sidekiq::Error) do
        Sluice::Sidekiq::Settings.new(url: "http://127.0.0.1:1", token: "secret", **wrong)
      end
      assert_includes error.message, named
      refute_includes error.message, "secret"
    end
  end
end
