package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.BYSTANDER;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.ChildProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SidekiqGemTest extends SidekiqTestBase {

    @Test
    void keepsADeferredPayloadUnchangedAndOutOfSidekiqsStatistics() {
        String payload = """
                {"class":"Shop::TargetJob", "args":["whole",1.0,1e2,12345678901234567890123,"\\u00e9"],"queue":"default",\
                "jid":"abc","retry":5,"retry_count":3,"error_class":"Boom","enqueued_at":1700000000123}""";
        runJobsCommand("defer", "");
        sidekiq.pushPayload(payload);
        sidekiq.enqueue(BYSTANDER, "free", Map.of());
        ChildProcess worker = startWorker(token, Map.of());

        assertThat(await("it is deferred").until(() -> sidekiq.listSetMembers("schedule"), jobs -> !jobs.isEmpty()))
                .containsExactly(payload);
        awaitRun("free");
        worker.stop();
        assertThat(sidekiq.getRedis().mget("stat:processed", "stat:failed")).containsExactly("1", "0");
    }

    @Test
    void keepsAllIdenticalJobsWithoutAnId() {
        runJobsCommand("defer", "");
        IntStream.range(0, 3).forEach(_ -> sidekiq.pushPayload("{\"class\":\"Shop::TargetJob\",\"args\":[\"twin\"]}"));
        startWorker(token, Map.of());
        await("all are deferred").until(() -> sidekiq.countDeferrals("twin") >= 3);

        runJobsCommand("resume", "");
        await("all have run").until(() -> sidekiq.listAttempts("twin").size() == 3);
    }

    @Test
    void listsOnlyControlledWorkersAndMarksOnlyUnscopedHoldsAsCacheable() {
        List<String> flags = List.of(
                "run_jobs_Held false",
                "run_jobs_Free true",
                "run_jobs_Ramped 10 --actors",
                "run_jobs_Scoped false --tenant acme",
                "drop_jobs_Dropped true",
                "plain true");
        flags.forEach(flag -> server.runCommand("feature set " + flag));

        ApiResponse listed = server.withToken(token).get("/sdk/v1/controlled").requireSuccess();

        assertThat(listed.getJson().get("workers"))
                .isEqualTo(JsonParser.parseString("{Held: defer, Ramped: ask, Scoped: ask, Dropped: ask}"));
        assertThat(server.withToken(token)
                        .withHeader("If-None-Match", listed.getHeader("ETag"))
                        .get("/sdk/v1/controlled")
                        .status())
                .isEqualTo(304);
        assertThat(server.asAnonymous().get("/sdk/v1/controlled").status()).isEqualTo(401);
        flags.forEach(flag -> server.runCommand("feature delete " + flag.substring(0, flag.indexOf(' '))));
    }

    @Test
    void reschedulesALargeBacklogWithoutEnqueuingIt() {
        int jobs = 25_000;
        runJobsCommand("defer", "");
        IntStream.range(0, jobs).forEach(_ -> sidekiq.enqueue(TARGET, "many", Map.of()));
        ChildProcess worker = startWorker(token, Map.of("POLL_SECONDS", "3600"));
        await("all jobs are in the schedule set").until(() -> sidekiq.getRedis().zcard("schedule") == jobs);
        String other = "{\"class\":\"Shop::BystanderJob\",\"args\":[\"other\"],\"queue\":\"default\"}";
        sidekiq.getRedis().zadd("schedule", 1, other);

        await("there are more deferrals than the queue has brought").until(() -> {
            long deferred = findProcess(worker)
                    .map(row -> row.get("deferred").getAsLong())
                    .orElse(0L);
            return deferred > sidekiq.countDeferrals("many") + 100;
        });

        worker.stop();
        List<String> queued = sidekiq.getRedis().lrange("queue:default", 0, -1);
        assertThat(Stream.concat(sidekiq.listSetMembers("schedule").stream(), queued.stream())
                        .filter(job -> job.contains("many"))
                        .count())
                .isEqualTo(jobs);
        assertThat(sidekiq.listAttempts("many")).isEmpty();
        assertThat(sidekiq.getRedis().zscore("schedule", other)).isIn(null, 1.0);
    }

    @Test
    void identifiesAnActiveJobByItsWrappedClass() {
        server.runCommand("jobs defer Shop::WrappedJob");
        startWorker(token, Map.of("ACTIVE_JOB", "wrapped"));
        await("it is deferred").until(() -> !sidekiq.listSetMembers("schedule").isEmpty());
        assertThat(sidekiq.listAttempts("wrapped")).isEmpty();

        server.runCommand("jobs resume Shop::WrappedJob");
        awaitRun("wrapped");
    }

    @Test
    void dropsByRootNamespaceWithoutEvictingFailuresOrCountingTwice() {
        IntStream.range(0, 5)
                .forEach(i -> sidekiq.getRedis().zadd("dead", System.currentTimeMillis() / 1000.0, "real" + i));
        runJobsCommand("drop", "--namespace acme");
        ChildProcess worker = startConnected();

        IntStream.range(0, 40).forEach(_ -> sidekiq.enqueue(TARGET, "spam", Map.of("root_namespace", "acme")));
        sidekiq.enqueue(TARGET, "ham", Map.of("root_namespace", "globex"));

        awaitRun("ham");
        await("the process has reported 40 drops")
                .until(() -> findProcess(worker)
                        .filter(process -> process.get("dropped").getAsLong() == 40)
                        .isPresent());
        assertThat(await("the drops are saved").until(this::countDroppedByControls, dropped -> dropped >= 40))
                .isEqualTo(40);
        assertThat(sidekiq.listAttempts("spam")).isEmpty();
        // The expected size is 10, half of the application's dead_max_jobs of 20, plus at most one for each other
        // thread that checked the size concurrently.
        assertThat(sidekiq.listSetMembers("dead"))
                .hasSizeBetween(10, 12)
                .contains("real0", "real1", "real2", "real3", "real4")
                .anyMatch(job -> job.contains("Sluice::Dropped"));
    }

    @Test
    void staysRegisteredWhenAJobForksAndDeregistersAtShutdown() {
        ChildProcess worker = startConnected();
        sidekiq.enqueue(BYSTANDER, "forking", Map.of());
        await("the job is done").until(() -> worker.getLog().contains("done"));

        await("the process has reported its job").until(() -> findProcess(worker), Optional::isPresent);
        assertThat(await("it is counted")
                        .until(
                                () -> findProcess(worker)
                                        .orElseThrow()
                                        .get("ran")
                                        .getAsLong(),
                                ran -> ran > 0))
                .isOne();
        worker.stop();
        await("the process is deregistered").until(() -> findProcess(worker).isEmpty());
    }

    @Test
    void buildsAndInstallsTheGemAndAppliesAHoldInTheExample() {
        Path gem = directory.resolve("built.gem");
        assertCommandSucceeds(
                "gem",
                "build",
                "-C",
                SidekiqEngine.GEM.toString(),
                "sluice-sidekiq.gemspec",
                "--output",
                gem.toString());
        assertCommandSucceeds(
                "gem",
                "install",
                "--local",
                "--ignore-dependencies",
                "--no-document",
                "--install-dir",
                directory.toString(),
                gem.toString());
        Path installed = directory.resolve("gems/sluice-sidekiq-0.2.0/lib");
        assertCommandSucceeds(
                "ruby",
                "-I",
                installed.toString(),
                SidekiqEngine.RUBY_TESTS.resolve("parts_test.rb").toString());

        server.runCommand("jobs defer GreetingJob");
        ChildProcess example = sidekiq.startProcess(
                SidekiqEngine.GEM.resolve("example/app.rb"),
                directory,
                server.getUrl().toString(),
                token,
                Map.of("HOME", directory.toString()));
        await("a job is deferred")
                .until(() -> !sidekiq.listSetMembers("schedule").isEmpty());
        assertThat(example.getLog()).doesNotContain("Hello");
        server.runCommand("jobs resume GreetingJob");
        await("a job runs").until(() -> example.getLog().contains("Hello from job"));
    }

    private static void assertCommandSucceeds(String... command) {
        ChildProcess.ExitResult exit = new ChildProcess(List.of(command), Map.of()).awaitExit();
        assertThat(exit.code()).as(exit.stdout() + exit.stderr()).isZero();
    }

    private long countDroppedByControls() {
        return server.asAdmin().get("/api/v1/lingering").getItems().stream()
                .mapToLong(control -> control.get("dropped").getAsLong())
                .sum();
    }
}
