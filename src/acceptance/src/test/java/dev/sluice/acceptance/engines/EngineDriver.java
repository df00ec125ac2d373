package dev.sluice.acceptance.engines;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real job engine with its adapter, as {@link EngineContract} drives it. Each instance starts with no jobs. */
interface EngineDriver extends AutoCloseable {

    /** The two job classes, whose jobs take about a millisecond. Tests set flags only on {@code TARGET}. */
    enum WorkerKind {
        TARGET,
        BYSTANDER
    }

    /** Optional engine capabilities. A test that needs one is skipped on an engine that lacks it. */
    enum EngineFeature {
        ATTEMPT_COUNTS,
        RECURRING_JOBS,
        DISCARDED_SET,
        QUEUE_DEPTH,
        STOPS_FETCHING
    }

    /** The key prefix of jobs that throw on every attempt. */
    String FAILING = "failing";

    /**
     * The key prefix of jobs that record their start and then block until {@link #releaseBlockedJobs} or {@link
     * #close}.
     */
    String BLOCKING = "gated";

    boolean supports(EngineFeature feature);

    /** Returns the worker name that the adapter reports for {@code kind}. */
    String getWorkerName(WorkerKind kind);

    /** Returns the queue name that the adapter reports for {@code BYSTANDER} jobs. */
    default String getQueueName() {
        return Sluice.DEFAULT_QUEUE;
    }

    /** Starts a consumer with the adapter and its default startup wait, in the same way as an application. */
    void startWorker(String sluiceUrl, String token, Path cacheDirectory);

    /** Enqueues a job that the other methods identify by {@code key}. It allows at least one retry. */
    void enqueue(WorkerKind kind, String key, Map<String, String> attributes);

    /** Connects a producer with a separate client, and blocks until it has the rules. */
    void startProducer(String sluiceUrl, String token, Path cacheDirectory);

    /** Enqueues a job through the adapter's producer. {@code unique} may be null. */
    Admission.Answer offer(WorkerKind kind, String key, Unique unique);

    void releaseBlockedJobs();

    /** Returns the keys of the due jobs that no consumer has fetched, in the order of delivery. */
    List<String> listQueuedKeys();

    /** Schedules a job that recurs about once a second under the same {@code key}. */
    void scheduleRecurring(WorkerKind kind, String key);

    /** Returns the engine's attempt number, starting at 1, for each time that the job's body started. */
    List<Integer> listAttempts(String key);

    /** Returns how many times the adapter has rescheduled or requeued the job. */
    int countDeferrals(String key);

    /** Returns how many times the job was permanently removed from its queue without running. */
    int countDrops(String key);

    /** Returns whether the job is in the engine's dead-letter storage. */
    boolean isDiscarded(String key);

    /** Returns whether no job is queued, running or scheduled. */
    boolean isIdle();

    /** Makes the deferred jobs due now, so that the test does not wait for their delay. */
    void makeJobsDue();

    /** Sets whether the engine's store rejects the write that reschedules a job. */
    void setRejectReschedules(boolean reject);

    long countRejectedReschedules();

    @Override
    void close();
}
