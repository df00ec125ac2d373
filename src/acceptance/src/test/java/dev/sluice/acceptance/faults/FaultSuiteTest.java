package dev.sluice.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.faults.HistoryChecker.Invariant;
import dev.sluice.acceptance.faults.HistoryChecker.Violation;
import dev.sluice.acceptance.faults.RunHistory.Attempt;
import dev.sluice.acceptance.faults.RunHistory.AuditCommit;
import dev.sluice.acceptance.faults.RunHistory.CommandType;
import dev.sluice.acceptance.faults.RunHistory.JobRemoval;
import dev.sluice.acceptance.faults.RunHistory.RecoveryMeasurement;
import dev.sluice.testbed.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Injects faults with the production intervals, then adds a process with a known bug. The system properties {@code
 * sluice.faults} and {@code sluice.seed} set the fault count and the random seed. See docs/faults.md.
 */
@Tag("extended")
class FaultSuiteTest {
    private static final long SEED = Long.getLong("sluice.seed", 1);
    private static final int FAULTS = Integer.getInteger("sluice.faults", Fault.values().length - 1);
    private static final boolean DEADLINES = Boolean.getBoolean("sluice.deadlines");
    private static final Duration MAX_DURATION = Duration.ofMinutes(Long.getLong("sluice.minutes", 120));

    private static RunHistory history;

    @BeforeAll
    static void runFaults(@TempDir Path directory) throws IOException {
        Instant deadline = Instant.now().plus(MAX_DURATION);
        Random random = new Random(SEED);
        try (FaultFixture cluster = new FaultFixture(directory)) {
            cluster.start(SEED);
            Fault.createPlan(FAULTS, random).stream()
                    .takeWhile(_ -> Instant.now().isBefore(deadline))
                    .forEach(new FaultInjector(cluster, random)::injectFault);
            cluster.runBuggyProcess();
            history = cluster.finishRun();
        }
        Files.writeString(
                Checkout.resolve("src/acceptance/target/fault-history.json"), JsonLinesFile.GSON.toJson(history));
        System.out.println("Seed " + SEED + "\n" + SummaryFormatter.formatSummary(history));
    }

    @Test
    void keepsEveryInvariantThroughEveryFault() {
        assertThat(HistoryChecker.findViolations(history))
                .filteredOn(violation -> !isFromInjectedBug(violation))
                .filteredOn(violation -> DEADLINES || !violation.invariant().isDeadline())
                .isEmpty();
        assertThat(history.recoveries())
                .as("the faults that there was time for")
                .hasSize(FAULTS);
        assertThat(history.confirmations()).isNotEmpty();
        assertThat(SummaryFormatter.findDrops(history)).isNotEmpty();
        assertThat(history.attempts())
                .as("jobs were deferred and ran later")
                .anyMatch(attempt -> attempt.ran() && attempt.version() > 2);
    }

    @Test
    void detectsAProcessThatRunsDeferredJobs() {
        assertThat(HistoryChecker.findViolations(history)).anyMatch(FaultSuiteTest::isFromInjectedBug);
    }

    @Test
    void detectsAnAcknowledgedChangeMissingFromTheAuditLog() {
        String reason = history.commands().stream()
                .filter(command -> command.changeId() != 0)
                .findFirst()
                .orElseThrow()
                .reason();

        assertThat(findViolatedInvariants(
                        copy -> copy.auditSnapshots().get(0).reasons().remove(reason)))
                .contains(Invariant.NO_CHANGE_LOST);
    }

    @Test
    void detectsALostJob() {
        assertThat(findViolatedInvariants(copy -> copy.attempts().removeIf(attempt -> attempt.job() == 7)))
                .contains(Invariant.NO_JOB_LOST);
    }

    @Test
    void detectsADropWithoutACommand() {
        assertThat(findViolatedInvariants(
                        copy -> copy.commands().removeIf(command -> command.type() == CommandType.DROP)))
                .contains(Invariant.NO_DROP_WITHOUT_A_FRESH_FLAG);
    }

    @Test
    void detectsADropRestoredFromABackup() {
        AuditCommit restore = history.commits().stream()
                .filter(commit -> commit.backup() != null)
                .findFirst()
                .orElseThrow();
        Attempt drop = new Attempt("worker-4", 1, 1, -1, 0, restore.revision(), restore.at(), restore.at(), false);

        assertThat(findViolatedInvariants(copy -> {
                    copy.attempts().add(drop);
                    copy.removals().add(new JobRemoval(drop.job(), drop.version()));
                }))
                .contains(Invariant.NO_DROP_WITHOUT_A_FRESH_FLAG);
    }

    @Test
    void detectsASlowRecovery() {
        assertThat(findViolatedInvariants(
                        copy -> copy.recoveries().add(new RecoveryMeasurement(0, Fault.CUT_TRAFFIC, 5_001, 0))))
                .contains(Invariant.CONVERGENCE_IN_TIME);
    }

    private static boolean isFromInjectedBug(Violation violation) {
        return violation.invariant() == Invariant.NO_RUN_UNDER_A_HOLD
                && violation.evidence() instanceof Attempt attempt
                && attempt.process().equals(FaultFixture.BUGGY_WORKER);
    }

    /** Returns the invariants that are newly violated in a copy of the history after {@code mutation}. */
    private static List<Invariant> findViolatedInvariants(Consumer<RunHistory> mutation) {
        RunHistory copy = JsonLinesFile.GSON.fromJson(JsonLinesFile.GSON.toJson(history), RunHistory.class);
        mutation.accept(copy);
        Set<Violation> before = Set.copyOf(HistoryChecker.findViolations(history));
        return HistoryChecker.findViolations(copy).stream()
                .filter(violation -> !before.contains(violation))
                .map(Violation::invariant)
                .toList();
    }
}
