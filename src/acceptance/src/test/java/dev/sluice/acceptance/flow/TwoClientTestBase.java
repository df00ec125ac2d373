package dev.sluice.acceptance.flow;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.Polling;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestRedis;
import dev.sluice.testbed.slack.FakeSlack;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Two SDK clients of one server, which keeps their limits and unique keys in a real Redis. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoClientTestBase {
    static final Duration HOUR = Duration.ofHours(1);
    static final Duration PERMIT_LEASE = Duration.ofSeconds(8);

    @AutoClose
    final FakeSlack slack = FakeSlack.start();

    TestRedis redis;
    SluiceServer server;
    Sluice one;
    Sluice other;

    @BeforeAll
    void startServerAndClients(@TempDir Path cache) {
        slack.getWebApi().disableRateLimit();
        redis = TestRedis.start();
        server = SluiceServer.start(slack.getFullSettings(Map.of(
                "SLUICE_REDIS_URL",
                redis.getUrl(),
                "SLUICE_INTERVALS_PERMIT_LEASE",
                PERMIT_LEASE.toString(),
                "SLUICE_INTERVALS_SLACK_POST_SPACING",
                "PT0S")));
        String token = server.createToken("worker");
        one = Sluice.builder(server.getUrl().toString(), token)
                .cacheDirectory(cache)
                .startupWait(Polling.TIMEOUT)
                .connect();
        other = Sluice.builder(server.getUrl().toString(), token)
                .cacheDirectory(cache)
                .startupWait(Polling.TIMEOUT)
                .connect();
    }

    @AfterAll
    void stopServerAndClients() {
        one.close();
        other.close();
        server.close();
        redis.close();
    }

    /** Runs {@code command}, and blocks until both clients have its revision. */
    void applyCommand(String command) {
        server.runCommand(command);
        String revision =
                server.asAdmin().get("/sdk/v1/rules").getJson().get("revision").getAsString();
        await("both clients have the revision")
                .until(() -> Stream.of(one, other)
                        .allMatch(sluice -> revision.equals(sluice.status().revision())));
    }

    Execution startJob(Sluice sluice, Job job) {
        assertThat(sluice.decide(job).action()).isEqualTo(Action.RUN);
        return sluice.start(job, Instant.now());
    }

    Job createJob(String worker, int id, String tenant) {
        return new Job(worker, "job-" + id, null, Map.of("tenant", tenant));
    }
}
