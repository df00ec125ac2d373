package dev.sluice.core.wire;

/**
 * One process's counts for one worker's jobs.
 *
 * @param ran the number of decisions to run a job
 * @param deferred the number of deferrals by the run flag
 * @param dropsDeferred the number of deferrals by a drop flag while the rules were not confirmed
 * @param succeeded the number of jobs that completed normally
 * @param failed the number of jobs that threw an exception
 * @param durationMillis the total duration of the jobs that succeeded or failed
 * @param paused the number of deferrals by a queue pause
 * @param limited the number of deferrals by a limit, a circuit breaker or a diversion
 * @param diverted the number of deferrals by a diversion, which {@code limited} includes. Optional
 */
public record WorkerCounts(
        String worker,
        long ran,
        long deferred,
        long dropped,
        long dropsDeferred,
        long succeeded,
        long failed,
        long durationMillis,
        long paused,
        long limited,
        long diverted) {

    /** Returns the number of deferrals under any control. */
    public long allDeferrals() {
        return deferred + dropsDeferred + paused + limited;
    }
}
