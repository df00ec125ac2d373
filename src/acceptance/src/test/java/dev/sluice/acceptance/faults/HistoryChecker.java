package dev.sluice.acceptance.faults;

import dev.sluice.acceptance.faults.RunHistory.Attempt;
import dev.sluice.acceptance.faults.RunHistory.AuditCommit;
import dev.sluice.acceptance.faults.RunHistory.CommandRecord;
import dev.sluice.acceptance.faults.RunHistory.JobRemoval;
import dev.sluice.acceptance.faults.RunHistory.ProbeResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists every violation of an invariant in a {@link RunHistory}. */
final class HistoryChecker {
    private static final Duration MAX_CONVERGENCE_TIME = Duration.ofSeconds(5);

    /** The maximum response time during a fault. It exceeds the server's socket timeout of 8 s for PostgreSQL. */
    private static final Duration MAX_RESPONSE_TIME = Duration.ofSeconds(10);

    /** The properties that the fault suite verifies. */
    enum Invariant {
        NO_CHANGE_LOST,
        NO_CHANGE_ID_REUSED,
        NO_JOB_LOST,
        NO_DROP_WITHOUT_A_FRESH_FLAG,
        NO_RUN_UNDER_A_HOLD,
        NO_RETRY_USED,
        SERVICE_DURING_A_FAULT,
        RESPONSE_IN_TIME,
        CONVERGENCE_IN_TIME;

        /** Returns whether CPU contention alone can violate this invariant. */
        boolean isDeadline() {
            return this == RESPONSE_IN_TIME || this == CONVERGENCE_IN_TIME;
        }
    }

    record Violation(Invariant invariant, Object evidence) {}

    private final RunHistory history;
    private final List<Violation> violations = new ArrayList<>();
    private final Map<String, Integer> commitIndexes = new HashMap<>();

    /** The expected controls after each commit. */
    private final List<ControlModel> timeline = new ArrayList<>();

    private HistoryChecker(RunHistory history) {
        this.history = history;
    }

    static List<Violation> findViolations(RunHistory history) {
        HistoryChecker checker = new HistoryChecker(history);
        checker.replayCommands();
        checker.checkChanges();
        checker.checkAttempts();
        checker.checkJobs();
        checker.checkFaults();
        return checker.violations;
    }

    private void replayCommands() {
        Map<String, CommandRecord> commands =
                history.commands().stream().collect(Collectors.toMap(CommandRecord::reason, command -> command));
        ControlModel controls = ControlModel.NONE;
        for (AuditCommit commit : history.commits()) {
            if (commit.backup() != null) {
                controls = timeline.get(commitIndexes.get(commit.backup())).applyRestore();
            } else if (commands.containsKey(commit.reason())) {
                controls = controls.applyCommand(commands.get(commit.reason()), commit.at());
            }
            commitIndexes.put(commit.revision(), timeline.size());
            timeline.add(controls);
        }
    }

    private void checkChanges() {
        Set<Long> ids = new HashSet<>();
        for (CommandRecord command : history.commands()) {
            if (command.changeId() != 0) {
                checkInvariant(ids.add(command.changeId()), Invariant.NO_CHANGE_ID_REUSED, command);
                history.auditSnapshots().stream()
                        .filter(snapshot ->
                                snapshot.since() <= command.sentAt() && command.respondedAt() <= snapshot.at())
                        .forEach(snapshot -> checkInvariant(
                                snapshot.reasons().contains(command.reason()), Invariant.NO_CHANGE_LOST, command));
            }
        }
    }

    /**
     * Checks each attempt against the revisions that its process may have applied: any revision up to the latest, but
     * none older than one that it has applied since its start or confirmed before a restart.
     */
    private void checkAttempts() {
        Set<JobRemoval> removals = Set.copyOf(history.removals());
        Map<String, Integer> newestIndexByProcess = new HashMap<>();
        List<Attempt> attempts = new ArrayList<>(history.attempts());
        attempts.sort(Comparator.comparingLong(Attempt::startedAt));
        for (Attempt attempt : attempts) {
            checkInvariant(attempt.failures() == 0, Invariant.NO_RETRY_USED, attempt);
            checkInvariant(
                    attempt.revision() == null || commitIndexes.containsKey(attempt.revision()),
                    Invariant.NO_CHANGE_LOST,
                    attempt);
            int observedIndex = attempt.revision() == null
                    ? 0
                    : newestIndexByProcess.merge(
                            attempt.process() + " " + attempt.generation(),
                            commitIndexes.getOrDefault(attempt.revision(), 0),
                            Math::max);
            int oldestIndex = Math.max(findLastConfirmedIndex(attempt), observedIndex);
            if (attempt.ran()) {
                checkInvariant(
                        listPossibleStates(attempt, oldestIndex)
                                .anyMatch(controls -> controls.allowsRun(attempt.job())),
                        Invariant.NO_RUN_UNDER_A_HOLD,
                        attempt);
            } else if (removals.contains(new JobRemoval(attempt.job(), attempt.version()))) {
                checkInvariant(
                        !isInNoDropWindow(attempt)
                                && listPossibleStates(attempt, oldestIndex)
                                        .anyMatch(controls -> controls.allowsDrop(attempt.job(), attempt.startedAt())),
                        Invariant.NO_DROP_WITHOUT_A_FRESH_FLAG,
                        attempt);
            }
        }
    }

    private int findLastConfirmedIndex(Attempt attempt) {
        return history.confirmations().stream()
                .filter(confirmed ->
                        confirmed.process().equals(attempt.process()) && confirmed.at() <= attempt.startedAt())
                .mapToInt(confirmed -> commitIndexes.get(confirmed.revision()))
                .max()
                .orElse(0);
    }

    private Stream<ControlModel> listPossibleStates(Attempt attempt, int oldestIndex) {
        return IntStream.range(oldestIndex, timeline.size())
                .takeWhile(index ->
                        index == oldestIndex || history.commits().get(index).at() <= attempt.endedAt())
                .mapToObj(timeline::get);
    }

    private boolean isInNoDropWindow(Attempt attempt) {
        return history.noDropWindows().stream()
                .anyMatch(
                        window -> (window.process() == null || window.process().equals(attempt.process()))
                                && window.from() <= attempt.startedAt()
                                && attempt.endedAt() <= window.to());
    }

    /** Verifies that each job left the engine at the end of an attempt, which {@link #checkAttempts} has validated. */
    private void checkJobs() {
        Set<JobRemoval> attempted = history.attempts().stream()
                .map(attempt -> new JobRemoval(attempt.job(), attempt.version()))
                .collect(Collectors.toSet());
        Set<Integer> accounted = new HashSet<>();
        history.removals().stream().filter(attempted::contains).forEach(removal -> accounted.add(removal.job()));
        IntStream.range(0, history.jobs())
                .forEach(job -> checkInvariant(accounted.contains(job), Invariant.NO_JOB_LOST, "job " + job));
    }

    private void checkFaults() {
        for (ProbeResult probe : history.probes()) {
            checkInvariant(probe.passed(), Invariant.SERVICE_DURING_A_FAULT, probe);
            checkInvariant(probe.millis() <= MAX_RESPONSE_TIME.toMillis(), Invariant.RESPONSE_IN_TIME, probe);
        }
        history.recoveries()
                .forEach(recovery -> checkInvariant(
                        recovery.millis() <= MAX_CONVERGENCE_TIME.toMillis(), Invariant.CONVERGENCE_IN_TIME, recovery));
    }

    private void checkInvariant(boolean satisfied, Invariant invariant, Object evidence) {
        if (!satisfied) {
            violations.add(new Violation(invariant, evidence));
        }
    }
}
