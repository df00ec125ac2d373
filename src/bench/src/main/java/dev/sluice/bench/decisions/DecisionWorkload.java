package dev.sluice.bench.decisions;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.core.Action;
import java.util.Arrays;

/** A benchmark workload: a worker, and the expected fractions of its jobs that are deferred and dropped. */
public enum DecisionWorkload {
    NO_FLAGS("no flags", FlagCatalog.UNCONTROLLED_WORKER, 0, 0),
    RUN_FLAG_OFF("run flag off", FlagCatalog.getHeldWorkerName(0), 1, 0),
    RUN_QUARTER("25% by actor", FlagCatalog.RAMPED_WORKER, 0.75, 0),
    DROP_QUARTER("25% by actor, drop flag by job id", FlagCatalog.PARTLY_DROPPED_WORKER, 0, 0.25),
    STICKY_QUARTER("25% by actor, sticky", FlagCatalog.STICKY_WORKER, 0.75, 0),
    WITH_DELAY("run flag off, with delay()", FlagCatalog.getHeldWorkerName(0), 1, 0),
    MANY_NAMES("run flag off, 900 worker names in rotation", FlagCatalog.getHeldWorkerName(0), 1, 0),
    NAME_PER_THREAD("run flag off, a name for each thread", FlagCatalog.getHeldWorkerName(0), 1, 0);

    static final int WORKER_NAME_COUNT = 900;

    /** The allowed deviation from an expected fraction: six standard deviations of a 25% sample of the job ids. */
    private static final double TOLERANCE = 0.02;

    final String label;
    final String worker;
    private final double deferredShare;
    private final double droppedShare;

    DecisionWorkload(String label, String worker, double deferredShare, double droppedShare) {
        this.label = label;
        this.worker = worker;
        this.deferredShare = deferredShare;
        this.droppedShare = droppedShare;
    }

    /** Returns the workload on which the other libraries are measured to set this workload's target. */
    DecisionWorkload getBaselineWorkload() {
        return switch (this) {
            case NO_FLAGS -> NO_FLAGS;
            case RUN_FLAG_OFF, WITH_DELAY, MANY_NAMES, NAME_PER_THREAD -> RUN_FLAG_OFF;
            case RUN_QUARTER, DROP_QUARTER, STICKY_QUARTER -> RUN_QUARTER;
        };
    }

    void verifyResults(JobDecisionFunction decider, String[] jobIds) {
        Action[] actions = Arrays.stream(jobIds).map(decider::decideJob).toArray(Action[]::new);
        verifyShare(actions, Action.DEFER, deferredShare);
        verifyShare(actions, Action.DROP, droppedShare);
    }

    private void verifyShare(Action[] actions, Action action, double expected) {
        double share = Arrays.stream(actions).filter(action::equals).count() / (double) actions.length;
        if (Math.abs(share - expected) > (expected == 0 || expected == 1 ? 0 : TOLERANCE)) {
            throw new IllegalStateException(
                    "%s: the share of %s is %s, not %s".formatted(label, action, share, expected));
        }
    }
}
