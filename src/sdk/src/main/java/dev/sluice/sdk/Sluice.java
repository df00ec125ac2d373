package dev.sluice.sdk;

import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.flow.JobAttributes;
import dev.sluice.sdk.internal.SdkLogger;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The client of a Sluice server. Thread-safe: create one per process and share it.
 *
 * <p>Decisions are made in memory. Only a job under a limit, or a diverted tenant's job on an engine with one queue,
 * calls the server, and may wait several seconds for a permit. A unique job also calls the server to acquire and
 * release its key. Daemon threads keep the rules current and report counts.
 *
 * <pre>{@code
 * Decision decision = sluice.decide("com.acme.MailJob", jobId);
 * switch (decision.action()) {
 *     case RUN -> run(job);
 *     case DEFER -> reschedule(job, decision.delay());
 *     case DROP -> discard(job);
 * }
 * }</pre>
 */
public final class Sluice implements AutoCloseable {
    /** The queue name for an engine that has a single queue. */
    public static final String DEFAULT_QUEUE = JobAttributes.DEFAULT_QUEUE;

    private final JobDecider decider;
    private final QueueCounterRegistry queueCounters;
    private final QueueSubscriptions subscriptions;
    private final Supplier<Status> status;
    private final Runnable disconnect;

    Sluice(
            JobDecider decider,
            QueueCounterRegistry queueCounters,
            QueueSubscriptions subscriptions,
            Supplier<Status> status,
            Runnable disconnect) {
        this.decider = decider;
        this.queueCounters = queueCounters;
        this.subscriptions = subscriptions;
        this.status = status;
        this.disconnect = disconnect;
    }

    /** Connects with the default settings. Blocks and throws as {@link SluiceBuilder#connect} does. */
    public static Sluice connect(String url, String token) {
        return builder(url, token).connect();
    }

    /**
     * Returns a builder for a client with custom settings.
     *
     * @param url the server's URL, such as {@code http://127.0.0.1:8470}
     * @param token a token with the worker role
     * @throws IllegalArgumentException if {@code url} or {@code token} is missing or malformed
     */
    public static SluiceBuilder builder(String url, String token) {
        return new SluiceBuilder(url, token);
    }

    /**
     * Returns the decision for one execution of a job that has no queue or attributes, and counts it.
     *
     * @param jobId stable across executions of the job. If null, a percentage never drops the job
     */
    public Decision decide(String worker, @Nullable String jobId) {
        return decider.decideJob(worker, jobId, null, Map.of());
    }

    /** Returns the decision for one execution of {@code job}, and counts it. */
    public Decision decide(Job job) {
        return decider.decideJob(job.worker(), job.id(), job.queue(), job.attributes());
    }

    /** Creates an attempt for a job whose {@code attributes} supplier may throw or return null. */
    public Attempt attempt(
            String worker, @Nullable String jobId, @Nullable String queue, Supplier<Map<String, String>> attributes) {
        Map<String, String> jobAttributes = readAttributes(worker, jobId, attributes);
        return new Attempt(
                this,
                decider,
                queueCounters,
                jobAttributes == null ? null : new Job(worker, jobId, queue, jobAttributes));
    }

    /** Equivalent to {@link #attempt} followed by {@link Attempt#decide}. */
    public Decision decide(
            String worker, @Nullable String jobId, @Nullable String queue, Supplier<Map<String, String>> attributes) {
        return attempt(worker, jobId, queue, attributes).decide();
    }

    /** Equivalent to {@link #attempt} followed by {@link Attempt#runOrDefer}. */
    public Decision runOrDefer(
            String worker, @Nullable String jobId, @Nullable String queue, Supplier<Map<String, String>> attributes) {
        return attempt(worker, jobId, queue, attributes).runOrDefer();
    }

    /** Starts timing a job that this thread was allowed to run. The execution takes ownership of the job's permit. */
    public Execution start(String worker) {
        return new Execution(
                (outcome, duration) -> decider.recordOutcome(worker, outcome, duration),
                decider.limitEnforcer.beginExecution(worker, Map.of()));
    }

    /** Starts timing a job as {@link #start(String)} does, and records its latency since {@code dueAt}. */
    public Execution start(String worker, String queue, Instant dueAt) {
        return start(new Job(worker, null, queue, Map.of()), dueAt);
    }

    /**
     * Starts timing a job whose attributes identify its tenant and contain its lock token. For a job that is unique
     * until it starts, blocks for up to two seconds while the server releases its key.
     */
    public Execution start(Job job, Instant dueAt) {
        queueCounters.recordStart(job, Duration.between(dueAt, Instant.now()));
        return new Execution(
                (outcome, duration) -> {
                    decider.recordOutcome(job.worker(), outcome, duration);
                    queueCounters.recordEnd(job, outcome, duration);
                },
                decider.limitEnforcer.beginExecution(job.worker(), job.attributes()));
    }

    /** Records the outcome and duration of a job that was allowed to run, and releases this thread's permit. */
    public void record(String worker, Outcome outcome, Duration duration) {
        decider.recordOutcome(worker, outcome, duration);
        decider.limitEnforcer.releaseUnclaimedPermit();
    }

    /**
     * Checks whether to enqueue {@code job}, and on which queue. Calls the server only under {@code --enqueue-rate} or
     * {@code --max-backlog}, and then blocks for at most two seconds.
     *
     * @param job should have the id that the consumer will pass to {@code decide}, if that is known
     */
    public Admission admit(Job job) {
        return admit(job, null);
    }

    /**
     * Checks an enqueue as {@link #admit(Job)} does. A non-null {@code unique} always calls the server; if the server
     * cannot check it, the job is accepted.
     */
    public Admission admit(Job job, @Nullable Unique unique) {
        return admitAndEnqueue(job, true, unique, accepted -> accepted);
    }

    /**
     * Admits {@code job} and, if it is accepted, calls {@code enqueuer}. Cancels the admission if that throws. Routes
     * do not apply on an engine with one queue. For adapters.
     */
    public <E extends Exception> Admission enqueue(
            Engine engine, Job job, @Nullable Unique unique, Enqueuer<E> enqueuer) throws E {
        return admitAndEnqueue(job, engine.hasSeveralQueues(), unique, enqueuer);
    }

    /**
     * Registers this process as a consumer of {@code queue}, until the result or this client is closed. For adapters.
     *
     * @param engine the adapter's name and capabilities, which this process reports to the server
     * @param onPause receives true when the queue is paused and false when it is resumed. It may block, and is retried
     *     if it throws. Until it takes effect, the queue's jobs are deferred
     */
    public QueueReading read(String queue, Engine engine, Consumer<Boolean> onPause) {
        return subscriptions.subscribe(queue, engine, onPause);
    }

    /** Returns whether an operator has paused {@code queue}. */
    public boolean isPaused(String queue) {
        return decider.getFlowRules().isPaused(queue);
    }

    /** Records the time between a job's due time and its start. */
    public void recordLatency(String queue, Duration latency) {
        queueCounters.recordLatency(queue, latency);
    }

    /** Reports the number of due jobs in {@code queue}. Call it about every ten seconds, or use {@link #watchDepth}. */
    public void recordDepth(String queue, long jobs) {
        queueCounters.recordDepth(queue, jobs);
    }

    /**
     * Reports a queue's depth until the watch or this client is closed, or another watch replaces it.
     *
     * @param depth returns the number of due jobs. If it blocks or throws, that sample is omitted
     */
    public DepthWatch watchDepth(String queue, LongSupplier depth) {
        return queueCounters.watchDepth(queue, Objects.requireNonNull(depth, "the depth supplier is null"));
    }

    /**
     * Logs a risk to a queue's jobs and sends it to the alert channel. Identical texts are sent once an hour, so call
     * this with a constant {@code text} for as long as the risk persists.
     */
    public void warnOfQueue(String queue, String text) {
        queueCounters.recordWarning(queue, Objects.requireNonNull(text, "the warning is null"));
    }

    /** Returns whether {@code flag} is on for {@code actor}. An absent flag is off. */
    public boolean isEnabled(String flag, @Nullable String actor) {
        return isEnabled(flag, actor, Map.of());
    }

    /** Returns whether {@code flag} is on for {@code actor}, matching scoped overrides against {@code attributes}. */
    public boolean isEnabled(String flag, @Nullable String actor, Map<String, String> attributes) {
        return decider.isEnabled(flag, actor, attributes);
    }

    public Status status() {
        return status.get();
    }

    /**
     * Sends the final counts and stops the client's threads. Blocks for at most two seconds.
     *
     * <p>A closed client still applies its last rules: holds remain active, and a drop flag defers jobs instead of
     * dropping them.
     */
    @Override
    public void close() {
        subscriptions.close();
        queueCounters.close();
        disconnect.run();
    }

    void addObserver(BiConsumer<String, WorkerCounters> observer) {
        decider.addObserver(observer);
    }

    private <E extends Exception> Admission admitAndEnqueue(
            Job job, boolean routed, @Nullable Unique unique, Enqueuer<E> enqueuer) throws E {
        CompiledFlowRules flow = decider.getFlowRules();
        String queue = routed
                ? flow.resolveQueue(job.worker(), job.queue(), job.attributes())
                : JobAttributes.resolveQueue(job.queue());
        Admission admission = decider.admissionClient.admitJob(flow, job, queue, unique);
        if (!admission.accepted()) {
            return admission;
        }
        Admission outcome;
        try {
            outcome = enqueuer.enqueue(admission);
        } catch (Throwable failure) {
            admission.cancel();
            throw failure;
        }
        if (outcome.accepted()) {
            queueCounters.recordEnqueue(job, outcome.queue());
        }
        return outcome;
    }

    private static @Nullable Map<String, String> readAttributes(
            String worker, @Nullable String jobId, Supplier<Map<String, String>> attributes) {
        try {
            return Objects.requireNonNull(attributes.get(), "the attributes are null");
        } catch (Exception e) {
            SdkLogger.logError("Deferring job " + jobId + " of " + worker + ": its attributes could not be read.", e);
            return null;
        }
    }
}
