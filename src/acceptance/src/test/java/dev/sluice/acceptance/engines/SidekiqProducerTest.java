package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.SidekiqEngine.OPTIONS;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests how the gem enqueues jobs, in a process that runs no jobs. */
class SidekiqProducerTest extends SidekiqTestBase {

    private static final String ENQUEUE_UNIQUE = "Shop::UniqueJob.perform_async('%s')";

    @Test
    void routesEachJobOfABulkPushByMiddlewareAttributesAlsoInAFork() {
        setRoute("worker_name=Shop::TargetJob&tenant=a,b", "first");
        setRoute("tags=slow|tenant!=c,d&queue=default", "second");
        SidekiqProducer producer = startProducer();
        producer.evaluate("""
                tenant = Class.new { def call(_, job, *) job["meta.tenant"] = job["args"].first; yield end }
                Sidekiq.configure_client { |config| config.client_middleware.add(tenant) }
                Shop::TargetJob.perform_bulk([["c"], ["a"], ["e"], ["b"]])
                Shop::BystanderJob.set(tags: ["slow"]).perform_async("d")""");
        setRoute("*", "third");

        assertThat(producer.evaluate("in_fork { Shop::BystanderJob.perform_async('c') }")
                        .getAsBoolean())
                .isTrue();

        assertThat(sidekiq.listKeysInQueue("default")).containsExactly("c");
        assertThat(sidekiq.listKeysInQueue("first")).containsExactly("a", "b");
        assertThat(sidekiq.listKeysInQueue("second")).containsExactly("e", "d");
        assertThat(sidekiq.listKeysInQueue("third")).containsExactly("c");
    }

    @Test
    void raisesSlowDownWithTheDelayAndTheRemainingJobs() {
        setLimit("--enqueue-rate 5/h");
        SidekiqProducer producer = startProducer();

        JsonObject bulk =
                producer.tryEvaluate("Shop::TargetJob.perform_bulk(('a'..'j').map { |key| [key] }, batch_size: 3)");
        JsonObject single = producer.tryEvaluate("Shop::TargetJob.perform_async('k')");

        assertThat(sidekiq.listKeysInQueue("default")).containsExactly("a", "b", "c", "d", "e");
        assertThat(bulk.getAsJsonArray("remaining"))
                .map(JsonElement::getAsString)
                .containsExactly("f", "g", "h", "i", "j");
        assertThat(single.get("error").getAsString()).contains("Shop::TargetJob was not enqueued", "enqueue rate");
        assertThat(single.get("delaySeconds").getAsDouble()).isBetween(500.0, 720.0);
    }

    @Test
    void boundsTheBacklogAndStillRequeuesDeferredJobs() {
        setLimit("--max-backlog 20");
        runJobsCommand("defer", "");
        SidekiqProducer producer = startProducer();
        startConnected();

        JsonObject flood =
                producer.tryEvaluate("1.step { |number| Shop::TargetJob.perform_async(\"flood#{number}\") }");
        await("a job has been deferred several times").until(() -> {
            sidekiq.makeJobsDue();
            return sidekiq.countDeferrals("flood20") > 3;
        });

        assertThat(flood.getAsJsonArray("remaining").get(0).getAsString()).isEqualTo("flood21");
        assertThat(producer.tryEvaluate("Shop::TargetJob.perform_async('more')")
                        .get("error")
                        .getAsString())
                .contains("backlog");
        runJobsCommand("resume", "");
        await("all have run").until(() -> {
            sidekiq.makeJobsDue();
            return sidekiq.listStartedKeys().size() == 20;
        });
        await("the backlog has capacity")
                .until(() -> producer.tryEvaluate("Shop::TargetJob.perform_async('more')")
                        .has("value"));
    }

    @Test
    void keepsAUniqueKeyUntilStartOrFinishAsConfigured() {
        String untilStarted = "Shop::TargetJob.set(sluice_unique: {key: 1}).perform_async('gated-started')";
        SidekiqProducer producer = startProducer();
        assertThat(producer.tryEnqueue(untilStarted)).isTrue();
        assertThat(producer.tryEnqueue(untilStarted)).isFalse();
        assertThat(producer.evaluate("Shop::UniqueJob.perform_bulk([['gated-finished']] * 2).map(&:nil?)"))
                .hasToString("[false,true]");

        startWorker(token, Map.of());
        await("both run").until(() -> sidekiq.listStartedKeys().size() == 2);

        assertThat(producer.tryEnqueue(untilStarted)).isTrue();
        assertThat(producer.tryEnqueue(ENQUEUE_UNIQUE.formatted("gated-finished")))
                .isFalse();
        sidekiq.releaseBlockedJobs();
        await("the key is free").until(() -> producer.tryEnqueue(ENQUEUE_UNIQUE.formatted("gated-finished")));
    }

    @Test
    void neitherRejectsNorDeduplicatesScheduledJobsAndRetries() {
        setControl("limit set Shop::UniqueJob --enqueue-rate 1/h", "limit delete Shop::UniqueJob");
        setControl("limit set Shop::WrappedJob --enqueue-rate 1/h", "limit delete Shop::WrappedJob");
        SidekiqProducer producer = startProducer();
        producer.evaluate("Shop::UniqueJob.perform_in(600, 'failing-plain')");
        producer.evaluate("Shop::WrappedJob.perform_later('failing-wrapped').job_id");
        assertThat(producer.tryEnqueue("Shop::WrappedJob.perform_later('failing-wrapped').provider_job_id"))
                .isFalse();
        sidekiq.getRedis().zadd("schedule", 0, "{\"class\":\"Shop::UniqueJob\",\"args\":[\"foreign\"]}");

        startWorker(token, Map.of("ACTIVE_JOB", ""));

        await("each has run, and the failing ones again").until(() -> {
            sidekiq.makeJobsDue();
            return sidekiq.listAttempts("failing-plain").size() >= 3
                    && sidekiq.listAttempts("foreign").size() == 1
                    && sidekiq.listAttempts("failing-wrapped").stream()
                                    .filter(attempt -> attempt == 1)
                                    .count()
                            == 3;
        });
    }

    @Test
    void releasesTheKeyAndBacklogSlotOfADroppedOrRemovedJob() {
        setControl("limit set Shop::UniqueJob --max-backlog 1", "limit delete Shop::UniqueJob");
        SidekiqProducer producer = startProducer();
        assertThat(producer.tryEnqueue(ENQUEUE_UNIQUE.formatted("gone"))).isTrue();

        server.runCommand("queue remove default --worker Shop::UniqueJob --yes");
        awaitAccepted(producer, "gone");

        setControl("jobs drop Shop::UniqueJob", "jobs resume Shop::UniqueJob");
        startWorker(token, Map.of(OPTIONS, "-c 1"));
        awaitAccepted(producer, "gone");
        assertThat(sidekiq.listStartedKeys()).isEmpty();
    }

    @Test
    void releasesTheKeyOfAJobThatRedisRejects() {
        SidekiqProducer producer = startProducer();
        sidekiq.setRejectReschedules(true);
        assertThat(producer.tryEvaluate("Shop::UniqueJob.perform_in(600, 'refused')")
                        .has("error"))
                .isTrue();

        assertThat(producer.tryEnqueue(ENQUEUE_UNIQUE.formatted("refused"))).isTrue();
    }

    /** If each of the 1,000 enqueue calls waited for a request timeout, this test would exceed its own timeout. */
    @Test
    void keepsRoutesAndSharesWithoutATimeoutPerJobWhileTheServerHangs() {
        setRoute("worker_name=Shop::UniqueJob", "routed");
        setLimit("--enqueue-rate 3/h");
        SidekiqProducer producer = startProducer();
        producer.evaluate(ENQUEUE_UNIQUE.formatted("unchecked"));
        network.blackhole();

        producer.evaluate("1_000.times { " + ENQUEUE_UNIQUE.formatted("unchecked") + " }");
        JsonObject flood = producer.tryEvaluate("loop { Shop::TargetJob.perform_async('limited') }");

        assertThat(sidekiq.listKeysInQueue("routed")).hasSize(1_001);
        assertThat(sidekiq.listKeysInQueue("default")).hasSizeBetween(1, 3);
        assertThat(flood.get("error").getAsString()).contains("Sluice is away");
        network.restore();
        await("keys are checked again").until(() -> !producer.tryEnqueue(ENQUEUE_UNIQUE.formatted("unchecked")));
    }

    @Test
    void enqueuesAndReportsTheProblemWithAMissingOrInvalidToken() {
        Map.of("", "needs a worker token", "not-a-real-token", "HTTP 401").forEach((invalidToken, expectedProblem) -> {
            SidekiqProducer producer = sidekiq.startProducer(
                    network.getUrl().toString(), invalidToken, Map.of("CACHE", directory.toString()));

            assertThat(producer.tryEnqueue(ENQUEUE_UNIQUE.formatted("anyway"))).isTrue();
            await("the problem contains " + expectedProblem)
                    .until(() -> producer.evaluate("Sluice::Sidekiq.problem")
                            .getAsString()
                            .contains(expectedProblem));
        });
        assertThat(sidekiq.getRedis().lrange("queue:default", 0, -1)).hasSize(2).noneMatch(job -> job.contains("Proc"));
    }

    private SidekiqProducer startProducer() {
        return sidekiq.startProducer(
                        network.getUrl().toString(), token, Map.of("CACHE", directory.toString(), "ACTIVE_JOB", ""))
                .awaitConnected();
    }

    private void setRoute(String selector, String queue) {
        setControl("route set \"" + selector + "\" " + queue, "route delete \"" + selector + "\"");
    }

    private static void awaitAccepted(SidekiqProducer producer, String key) {
        await(key + " is accepted")
                .until(
                        () -> producer.tryEvaluate(ENQUEUE_UNIQUE.formatted(key)),
                        outcome -> outcome.has("value") && !outcome.get("value").isJsonNull());
    }
}
