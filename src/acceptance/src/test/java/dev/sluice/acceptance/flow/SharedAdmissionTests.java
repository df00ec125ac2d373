package dev.sluice.acceptance.flow;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Action;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Execution;
import dev.sluice.sdk.Job;
import dev.sluice.sdk.Outcome;
import dev.sluice.sdk.Unique;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the unique keys and backlog limits that two SDK clients share. Runs as part of {@link SharedLimitsTest}. */
abstract class SharedAdmissionTests extends TwoClientTestBase {
    @Test
    void rejectsAnotherJobOfTheSameWorkerUnderAUniqueKey() {
        Unique unique = Unique.untilStarted("a", HOUR);
        Job first = admitUniqueJob("Twice", 1, unique);

        assertThat(other.admit(createJob("Twice", 2, "acme"), unique).answer()).isEqualTo(Admission.Answer.DUPLICATE);
        assertThat(other.admit(first, unique).accepted())
                .as("no duplicate of itself")
                .isTrue();
        assertThat(other.admit(createJob("Else", 2, "acme"), unique).accepted()).isTrue();
    }

    @Test
    void releasesAUniqueKeyOnlyForTheJobThatOwnsIt() {
        Job first = admitUniqueJob("Once", 1, Unique.untilStarted("a", HOUR));
        startJob(other, first).end(Outcome.SUCCEEDED);
        Unique untilFinished = Unique.untilFinished("a", HOUR);
        Execution running = startJob(other, admitUniqueJob("Once", 3, untilFinished));

        startJob(other, first).end(Outcome.SUCCEEDED);

        assertThat(one.admit(createJob("Once", 4, "acme"), untilFinished).accepted())
                .as("an earlier job does not release the key of a later one")
                .isFalse();
        running.end(Outcome.FAILED);
        one.admit(createJob("Once", 5, "acme"), untilFinished).cancel();
        assertThat(one.admit(createJob("Once", 6, "acme"), untilFinished).accepted())
                .as("a failure and a cancellation each release the key")
                .isTrue();
    }

    @Test
    void releasesTheUniqueKeyOfADroppedJob() {
        Unique unique = Unique.untilFinished("a", HOUR);
        Job dropped = admitUniqueJob("Dropped", 1, unique);

        applyCommand("jobs drop Dropped --ignore-feature-flag-consistency-check");

        await("the job is dropped").until(() -> other.decide(dropped).action() == Action.DROP);
        await("its key is released")
                .until(() -> one.admit(createJob("Dropped", 2, "acme"), unique).accepted());
    }

    @Test
    void releasesAUniqueKeyAfterItsTtl() {
        admitUniqueJob("Expiring", 1, Unique.untilFinished("a", Duration.ofSeconds(1)));

        await("the key expires")
                .until(() -> one.admit(createJob("Expiring", 2, "acme"), Unique.untilFinished("a", HOUR))
                        .accepted());
    }

    @Test
    void returnsSlowDownAtTheMaxBacklogUntilAJobStarts() {
        applyCommand("limit set Bounded --max-backlog 3");
        applyCommand("jobs defer Bounded");
        List<Job> jobs = List.of(
                createJob("Bounded", 1, "acme"),
                createJob("Bounded", 2, "acme"),
                new Job("Bounded", null, null, Map.of()));
        jobs.forEach(job -> assertThat(one.admit(job).accepted()).isTrue());
        assertThat(other.decide(jobs.get(0)).action()).isEqualTo(Action.DEFER);

        Admission rejected = other.admit(createJob("Bounded", 4, "acme"));
        assertThat(rejected.answer()).isEqualTo(Admission.Answer.SLOW_DOWN);
        assertThat(rejected.delay()).isPositive();

        applyCommand("jobs resume Bounded");
        startJob(other, jobs.get(0)).end(Outcome.SUCCEEDED);
        await("the backlog has capacity")
                .until(() -> one.admit(createJob("Bounded", 4, "acme")).accepted());
        assertThat(one.admit(createJob("Bounded", 5, "acme")).accepted()).isFalse();
    }

    private Job admitUniqueJob(String worker, int id, Unique unique) {
        Admission admission = one.admit(createJob(worker, id, "acme"), unique);
        assertThat(admission.accepted()).isTrue();
        return new Job(worker, "job-" + id, null, Map.of(Admission.STAMP_ATTRIBUTE, admission.stamp()));
    }
}
