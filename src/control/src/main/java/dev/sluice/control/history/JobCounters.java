package dev.sluice.control.history;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/**
 * Job counters over a time range. Values are fractional, because a report is distributed over the buckets that it
 * covers.
 *
 * @param enqueued the number of enqueues that producers reported, which may be a subset of all enqueues
 * @param latencyMillis the time between each started job's due time and its start, summed over those jobs
 * @param durationMillis the total duration of the succeeded and failed jobs
 * @param sampled the number of jobs in samples of the queue's newest jobs, read from the queue store
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({
    "enqueued",
    "started",
    "latencyMillis",
    "deferred",
    "dropped",
    "succeeded",
    "failed",
    "durationMillis",
    "sampled"
})
public record JobCounters(
        double enqueued,
        double started,
        double latencyMillis,
        double deferred,
        double dropped,
        double succeeded,
        double failed,
        double durationMillis,
        double sampled) {

    public static final JobCounters NONE = new JobCounters(0, 0, 0, 0, 0, 0, 0, 0, 0);

    static final JobCounters ONE_SAMPLED = new JobCounters(0, 0, 0, 0, 0, 0, 0, 0, 1);

    public JobCounters add(JobCounters other) {
        return add(other, 1);
    }

    public JobCounters add(JobCounters other, double weight) {
        return new JobCounters(
                enqueued + weight * other.enqueued,
                started + weight * other.started,
                latencyMillis + weight * other.latencyMillis,
                deferred + weight * other.deferred,
                dropped + weight * other.dropped,
                succeeded + weight * other.succeeded,
                failed + weight * other.failed,
                durationMillis + weight * other.durationMillis,
                sampled + weight * other.sampled);
    }

    /** Returns the number of jobs that left the queue: started, deferred or dropped. */
    public double countDequeued() {
        return started + deferred + dropped;
    }

    public double countFinished() {
        return succeeded + failed;
    }

    /** Returns the job volume by which names are ranked for retention. */
    double estimateJobCount() {
        return Math.max(enqueued, countDequeued()) + sampled;
    }

    /** Returns a copy rounded to two decimals, which halves the size of its JSON. */
    JobCounters roundAll() {
        return new JobCounters(
                roundValue(enqueued),
                roundValue(started),
                roundValue(latencyMillis),
                roundValue(deferred),
                roundValue(dropped),
                roundValue(succeeded),
                roundValue(failed),
                roundValue(durationMillis),
                roundValue(sampled));
    }

    private static double roundValue(double number) {
        return Math.rint(number * 100) / 100;
    }
}
