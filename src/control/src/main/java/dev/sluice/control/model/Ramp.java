package dev.sluice.control.model;

import java.time.Instant;

/**
 * An active ramp, stored with its flag.
 *
 * @param step the index of the current step
 * @param baseline the worker's outcome counters at the start of that step
 * @param stalled whether it has been reported that the step has fewer than {@code MIN_JOBS_PER_STEP} finished jobs
 */
public record Ramp(RampPlan plan, int step, long stepStartedMillis, OutcomeCounts baseline, boolean stalled) {
    /** The number of jobs that must finish in a step before a ramp with {@code maxErrorPercent} advances. */
    public static final int MIN_JOBS_PER_STEP = 10;

    /**
     * The minimum denominator of the error rate until the step's interval has elapsed, so that one early failure causes
     * no rollback.
     */
    private static final int MIN_EARLY_SAMPLE_SIZE = 20;

    /** The next state transition of a ramp. */
    public enum RampTransition {
        NONE,
        STEP_UP,
        STALL,
        ROLL_BACK,
        FINISH
    }

    public RampTransition evaluateTransition(OutcomeCounts total, Instant now, boolean locked) {
        boolean stepElapsed = now.toEpochMilli() >= stepStartedMillis + plan.everyMillis();
        OutcomeCounts stepOutcomes = total.subtract(baseline);
        Double limit = plan.maxErrorPercent();
        if (limit != null
                && stepOutcomes.failed() * 100.0
                        > limit
                                * (stepElapsed
                                        ? stepOutcomes.countFinished()
                                        : Math.max(stepOutcomes.countFinished(), MIN_EARLY_SAMPLE_SIZE))) {
            return RampTransition.ROLL_BACK;
        }
        if (!stepElapsed || locked) {
            return RampTransition.NONE;
        }
        if (reachedLastStep()) {
            return RampTransition.FINISH;
        }
        if (limit == null || stepOutcomes.countFinished() >= MIN_JOBS_PER_STEP) {
            return RampTransition.STEP_UP;
        }
        return stalled ? RampTransition.NONE : RampTransition.STALL;
    }

    public boolean reachedLastStep() {
        return step == plan.steps().size() - 1;
    }
}
