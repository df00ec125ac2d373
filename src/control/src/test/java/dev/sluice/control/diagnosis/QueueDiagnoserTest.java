package dev.sluice.control.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.history.InMemoryQueueHistory;
import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Deterministic cases: a baseline of 100 jobs per bucket from two workers, followed by a change. */
class QueueDiagnoserTest {

    private final InMemoryQueueHistory queueHistory = new InMemoryQueueHistory(QueueModel.QUEUE);
    private final List<ControlImpact> holds = new ArrayList<>();
    private final List<ControlImpact> routing = new ArrayList<>();
    private final List<ControlImpact> changes = new ArrayList<>();
    private long second = QueueSimulation.START;

    @Test
    void estimatesDrainTimeOfShrinkingBacklog() {
        addBaselineBuckets(10);
        for (int bucket = 1; bucket <= 6; bucket++) {
            addBucket(190, 10, 0, 10_000L * bucket, 6_000L - 100L * bucket);
        }

        Diagnosis diagnosis = diagnoseQueue();

        assertThat(diagnosis.cause()).isEqualTo(Cause.WORKER_SURGE);
        assertThat(diagnosis.onset()).isEqualTo(Instant.ofEpochSecond(QueueSimulation.START + 100));
        assertThat(diagnosis.present().drainSeconds()).isEqualTo(540);
        assertThat(diagnosis.evidence()).contains("At current rates it drains in about 9 min.");
    }

    @Test
    void excludesBaselineFromGrowthRateOfNewIncident() {
        addBaselineBuckets(10);
        addBucket(190, 10, 0, 6_000, 100);
        addBucket(190, 10, 0, 12_000, 1_100);

        assertThat(diagnoseQueue().present().backlogChangePerSecond()).isEqualTo(100);
    }

    @Test
    void neitherReportsNorSuggestsHoldSetAfterOnset() {
        addBaselineBuckets(10);
        for (int bucket = 1; bucket <= 9; bucket++) {
            addBucket(190, 10, bucket > 6 ? 100 : 0, 8_000L * bucket, 1_000L * bucket);
        }
        holds.add(new ControlImpact(ControlImpact.Type.LIMIT, "Mail", "limiting Mail", false, second - 30, 7, "ada"));

        Diagnosis diagnosis = diagnoseQueue();

        assertThat(diagnosis.cause()).isEqualTo(Cause.WORKER_SURGE);
        assertThat(diagnosis.command()).isNull();
        assertThat(diagnosis.evidence()).anyMatch(line -> line.startsWith("Sluice is limiting Mail (change 7 by ada"));
    }

    @Test
    void doesNotReportThreadsWaitingForPermitsAsHung() {
        addBaselineBuckets(10);
        holds.add(new ControlImpact(ControlImpact.Type.LIMIT, "Mail", "limiting Mail", false, second, 7, "ada"));
        for (int bucket = 1; bucket <= 6; bucket++) {
            addBucket(5, 20, 20, 6_000L * bucket, 55L * bucket);
        }

        assertThat(diagnoseQueue().summary()).endsWith("a limit holds Mail jobs.");
    }

    @Test
    void suggestsNoCommandForOpenBreaker() {
        addBaselineBuckets(10);
        IntStream.range(0, 4).forEach(_ -> addBucket(5, 50, 45, 50, 0));
        holds.add(new ControlImpact(
                ControlImpact.Type.BREAKER, "Mail", "deferring Mail", false, second - 40, 7, "sluice"));

        Diagnosis diagnosis = diagnoseQueue();

        assertThat(diagnosis.summary()).endsWith("an open breaker holds Mail jobs.");
        assertThat(diagnosis.command()).isNull();
    }

    @Test
    void listsDeferringDiversionOnce() {
        addBaselineBuckets(10);
        IntStream.range(0, 4).forEach(_ -> addBucket(50, 50, 200, 50, 0));
        routing.add(new ControlImpact(
                ControlImpact.Type.DIVERSION, "tenant=acme", "limiting acme", false, second - 40, 7, "sluice"));

        Diagnosis diagnosis = diagnoseQueue();

        assertThat(diagnosis.summary()).endsWith("a diversion holds the jobs of tenant=acme.");
        assertThat(diagnosis.evidence())
                .filteredOn(line -> line.contains("limiting acme"))
                .hasSize(1);
    }

    @Test
    void suggestsNoCommandForDiversionTarget() {
        addBaselineBuckets(10);
        changes.add(new ControlImpact(
                ControlImpact.Type.DIVERSION, "default", "divert default", true, second, 7, "sluice"));
        routing.add(new ControlImpact(
                ControlImpact.Type.DIVERSION, "tenant=acme", "diverting acme", true, second, 7, "sluice"));
        for (int bucket = 1; bucket <= 6; bucket++) {
            addBucket(190, 10, 0, 8_000L * bucket, 1_000L * bucket);
        }

        Diagnosis diagnosis = diagnoseQueue();

        assertThat(diagnosis.summary()).endsWith("it receives the jobs that are diverted from default.");
        assertThat(diagnosis.command()).isNull();
    }

    @Test
    void detectsSurgeWhenNewJobsBypassBacklog() {
        addBaselineBuckets(10);
        for (int bucket = 1; bucket <= 6; bucket++) {
            addBucket(190, 10, 0, 50, 5_000L * bucket);
        }

        assertThat(diagnoseQueue().cause()).isEqualTo(Cause.WORKER_SURGE);
    }

    @Test
    void doesNotTreatServerDowntimeAsMissingProcesses() {
        addBaselineBuckets(10);
        second += 600;
        addBaselineBuckets(4);

        assertThat(diagnoseQueue().cause()).isEqualTo(Cause.HEALTHY);
    }

    @Test
    void reportsNotEnoughDataWithoutBaseline() {
        for (int bucket = 1; bucket <= 20; bucket++) {
            addBucket(50, 50, 0, 5_000L * bucket, 100L * bucket);
        }

        assertThat(diagnoseQueue().cause()).isEqualTo(Cause.NOT_ENOUGH_DATA);
    }

    @Test
    void reportsConstantHighLatencyAsHealthy() {
        for (int bucket = 1; bucket <= 20; bucket++) {
            addBucket(50, 50, 0, 15_000, 150);
        }

        assertThat(diagnoseQueue().cause()).isEqualTo(Cause.HEALTHY);
    }

    @Test
    void reportsGradualRiseAsAtCapacity() {
        addBaselineBuckets(30);
        for (int bucket = 1; bucket <= 400; bucket++) {
            addBucket(50, 50, 0, 500L * bucket, 5L * bucket);
        }

        assertThat(diagnoseQueue().cause()).isEqualTo(Cause.AT_CAPACITY);
    }

    @Test
    void findsTwoDayOldOnsetInCoarseHistory() {
        addBaselineBuckets(6 * 360);
        for (int bucket = 1; bucket <= 48 * 360; bucket++) {
            addBucket(150, 10, 0, 5_000L * bucket, 160L * bucket);
        }

        Diagnosis diagnosis = diagnoseQueue();

        assertThat(diagnosis.worker()).isEqualTo("Mail");
        assertThat(diagnosis.onset()).isEqualTo(Instant.ofEpochSecond(QueueSimulation.START + 6 * 3_600));
    }

    private void addBaselineBuckets(int bucketCount) {
        IntStream.range(0, bucketCount).forEach(_ -> addBucket(50, 50, 0, 50, 0));
    }

    private void addBucket(long mails, long reports, long deferredMails, long latencyMillis, long depth) {
        second += 10;
        List<QueueWork> work = List.of(
                new QueueWork("Mail", 0, mails, 0, deferredMails, 0, mails, 0, 100 * mails, List.of()),
                new QueueWork("Report", 0, reports, 0, 0, 0, reports, 0, 100 * reports, List.of()));
        QueueCounts queue = new QueueCounts(
                QueueModel.QUEUE,
                mails + reports,
                (mails + reports) * latencyMillis,
                0,
                depth,
                List.of(),
                9_999,
                true,
                null,
                work);
        queueHistory.addReport(
                new Report("i", "n", null, second, List.of(), List.of(queue), false), 1_000 * second - 1);
        queueHistory.flushCompletedBuckets(second);
    }

    private Diagnosis diagnoseQueue() {
        ControlImpactSource controls = new ControlImpactSource() {
            @Override
            public Optional<ControlImpact> findPause() {
                return Optional.empty();
            }

            @Override
            public List<ControlImpact> findHolds(String worker) {
                return holds;
            }

            @Override
            public List<ControlImpact> findRouting() {
                return routing;
            }

            @Override
            public List<ControlImpact> findChanges(long from, long to) {
                return changes;
            }
        };
        QueueAnalysis analysis = new QueueDiagnoser(QueueModel.QUEUE, queueHistory, controls).analyzeQueue();
        return new DiagnosisFormatter("production", QueueModel.QUEUE, analysis).formatDiagnosis();
    }
}
