package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.BYSTANDER;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.acceptance.engines.SidekiqEngine.OPTIONS;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ChildProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests the Sidekiq-specific behavior of pauses, limits and diversions. */
class SidekiqFlowTest extends SidekiqTestBase {

    private static final Map<String, String> NO_ATTRIBUTES = Map.of();

    @Test
    void requeuesJobsFetchedFromAPausedQueueInOrder() {
        ChildProcess worker = startWorker(token, Map.of(OPTIONS, "-c 8 -q default,3 -q other,1"));
        awaitHealth("healthy");
        sidekiq.enqueue("other", BYSTANDER, "first", NO_ATTRIBUTES);
        awaitRun("first");
        setControl("queue pause default", "queue resume default");
        awaitRules(worker);

        String[] jobs = IntStream.range(0, 20)
                .mapToObj(
                        "{\"class\":\"Shop::TargetJob\",\"args\":[\"kept%1$02d\"],\"enqueued_at\":17000000%1$02d.5}"
                                ::formatted)
                .toArray(String[]::new);
        sidekiq.getRedis().lpush("queue:default", jobs);
        IntStream.range(0, 50).forEach(i -> sidekiq.enqueue("other", BYSTANDER, "free" + i, NO_ATTRIBUTES));

        await("the other queue's jobs have run")
                .until(() -> sidekiq.listStartMillis("free").size() == 50);
        assertThat(await("all jobs are requeued")
                        .until(() -> sidekiq.listKeysInQueue("default"), keys -> keys.size() == 20))
                .isSorted();
        assertThat(sidekiq.listSetMembers("schedule")).isEmpty();
        assertThat(sidekiq.listStartMillis("kept")).isEmpty();
    }

    @Test
    void keepsAPauseAndStrictQueueOrderAcrossARestartDuringAnOutage() {
        setControl("queue pause second", "queue resume second");
        startConnected().stop();
        List.of("third", "second", "first")
                .forEach(queue ->
                        IntStream.range(0, 3).forEach(i -> sidekiq.enqueue(queue, TARGET, queue + i, NO_ATTRIBUTES)));
        network.disconnect();

        startWorker(token, Map.of(OPTIONS, "-c 1 -q first -q second -q third", "STARTUP_WAIT", "0"));
        awaitRun("third2");
        network.restore();
        assertThat(sidekiq.listKeysInQueue("second")).hasSize(3);
        server.runCommand("queue resume second");

        await("all have started").until(() -> sidekiq.listStartedKeys().size() == 9);
        assertThat(String.join(" ", sidekiq.listStartedKeys()))
                .isEqualTo("first0 first1 first2 third0 third1 third2 second0 second1 second2");
    }

    @Test
    void fetchesNothingWhileAllQueuesArePaused() {
        setControl("queue pause default", "queue resume default");
        enqueueJobs(TARGET, "kept", 3, NO_ATTRIBUTES);
        sidekiq.getRedis().configResetStat();
        startConnected();

        await("it has read the depth twice more")
                .until(() ->
                        sidekiq.getRedis().info("commandstats").matches("(?s).*cmdstat_llen:calls=([3-9]|\\d\\d+),.*"));

        assertThat(sidekiq.getRedis().info("commandstats")).doesNotContain("brpop", "rpush");
    }

    @Test
    void sharesARateAmongThreeProcessesWithoutSidekiqsScheduler() {
        setLimit("--rate 50/s");
        ChildProcess[] workers = IntStream.range(0, 3)
                .mapToObj(_ -> startWorker(token, Map.of("POLL_SECONDS", "3600")))
                .toArray(ChildProcess[]::new);
        awaitRules(workers);

        enqueueJobs(TARGET, "paced", 500, NO_ATTRIBUTES);
        sidekiq.enqueue(BYSTANDER, "behind", NO_ATTRIBUTES);

        List<Long> starts =
                await("all have run").until(() -> sidekiq.listStartMillis("paced"), all -> all.size() >= 500);
        assertThat(sidekiq.listStartedKeys()).doesNotHaveDuplicates().hasSize(501);
        assertThat(sidekiq.listStartedKeys().indexOf("behind"))
                .as("the jobs that it waited for")
                .isLessThan(450);
        // On a busy machine a job can record its start late, so the bound covers five seconds instead of one.
        assertThat(IntStream.range(275, 500)).allMatch(i -> starts.get(i) - starts.get(i - 275) >= 4_500);
    }

    @Test
    void renewsThePermitOfALongJobAndReclaimsThatOfAKilledProcess() {
        setLimit("--concurrency 2");
        ChildProcess killedProcess = startConnected();
        sidekiq.enqueue(TARGET, "gated-doomed", NO_ATTRIBUTES);
        awaitRun("gated-doomed");
        killedProcess.kill();
        startWorker(token, NO_ATTRIBUTES);
        sidekiq.enqueue(TARGET, "gated-kept", NO_ATTRIBUTES);
        awaitRun("gated-kept");
        long keptSince = System.nanoTime();

        enqueueJobs(TARGET, "gated-next", 3, NO_ATTRIBUTES);
        await("the killed process's permit is reassigned")
                .until(() -> !sidekiq.listStartMillis("gated-next").isEmpty());
        await("the long job has outlasted a lease").until(() -> System.nanoTime() - keptSince > 19e9);

        assertThat(sidekiq.listStartMillis("gated-next")).hasSize(1);
        sidekiq.releaseBlockedJobs();
        await("the others have run")
                .until(() -> sidekiq.listStartMillis("gated-next").size() == 3);
    }

    @Test
    void limitsConcurrencyPerTenantWhileTheServerIsUnavailable() {
        setLimit("--concurrency 2 --per tenant");
        startWorker(token, Map.of(OPTIONS, "-c 8"));
        enqueueJobs(TARGET, "gated-acme", 3, Map.of("tenant", "acme"));
        enqueueJobs(TARGET, "gated-globex", 1, Map.of("tenant", "globex"));
        await("three run, and one is deferred")
                .until(() -> sidekiq.listStartedKeys().size() == 3
                        && !sidekiq.listSetMembers("schedule").isEmpty());

        network.disconnect();
        enqueueJobs(TARGET, "gated-globex-later", 3, Map.of("tenant", "globex"));
        await("three wait")
                .until(() -> sidekiq.listStartedKeys().size() >= 4
                        && sidekiq.listSetMembers("schedule").size() == 3);

        assertThat(sidekiq.listStartMillis("gated-acme")).hasSize(2);
        assertThat(sidekiq.listStartMillis("gated-globex")).hasSize(2);
    }

    @Test
    void appliesAHoldToJobsThatAreWaitingForPermits() {
        setLimit("--rate 1/s");
        ChildProcess worker = startWorker(token, Map.of(OPTIONS, "-c 8"));
        enqueueJobs(TARGET, "paced", 20, NO_ATTRIBUTES);
        // A job whose reserved start time is imminent blocks its thread for up to five seconds.
        await("three have run").until(() -> {
            sidekiq.makeJobsDue();
            return sidekiq.listStartedKeys().size() >= 3;
        });

        runJobsCommand("defer", "");
        awaitRules(worker);
        long confirmedMillis = System.currentTimeMillis();
        worker.stop();

        assertThat(sidekiq.listStartMillis("paced")).allMatch(start -> start < confirmedMillis + 900);
        assertThat(sidekiq.listStartedKeys().size()
                        + sidekiq.listSetMembers("schedule").size()
                        + sidekiq.listKeysInQueue("default").size())
                .isEqualTo(20);
    }

    @Test
    void divertsATenantsJobsSoThatOthersRunFirstAndNoneIsLost() {
        setControl("divert set default --by tenant --over 500", "divert delete default");
        ChildProcess[] workers = IntStream.range(0, 3)
                .mapToObj(_ -> startWorker(token, Map.of(OPTIONS, "-c 2 -q default -q default_diverted")))
                .toArray(ChildProcess[]::new);
        awaitRules(workers);

        enqueueJobs(TARGET, "gated-flood", 2_000, Map.of("tenant", "acme"));
        enqueueJobs(TARGET, "other", 20, Map.of("tenant", "globex"));
        await("only the other tenant's jobs are left in the queue")
                .until(() -> sidekiq.listKeysInQueue("default").size() == 20);
        SidekiqProducer producer = sidekiq.startProducer(
                        network.getUrl().toString(), token, Map.of("CACHE", directory.toString()))
                .awaitConnected();
        producer.evaluate("Shop::TargetJob.set('meta.tenant' => 'acme').perform_async('gated-flood-new')");
        assertThat(sidekiq.listKeysInQueue("default_diverted")).contains("gated-flood-new");
        sidekiq.enqueue(TARGET, "gated-flood-unrouted", Map.of("tenant", "acme"));
        sidekiq.releaseBlockedJobs();

        List<String> started = await("all have run").until(sidekiq::listStartedKeys, all -> all.size() >= 2_022);
        assertThat(started).doesNotHaveDuplicates().hasSize(2_022);
        assertThat(started.subList(0, 500))
                .filteredOn(key -> key.startsWith("other"))
                .hasSize(20);
    }
}
