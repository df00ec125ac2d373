package dev.sluice.engines.jobrunr;

import static java.util.Objects.requireNonNull;

import dev.sluice.engines.jobrunr.internal.JobRunrEngine;
import dev.sluice.engines.jobrunr.internal.JobSchedulerAccessor;
import dev.sluice.engines.jobrunr.internal.LockTokenMetadata;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;
import dev.sluice.sdk.Unique;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.filters.DefaultJobFilter;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.AbstractJobScheduler;
import org.jobrunr.scheduling.JobBuilder;
import org.jspecify.annotations.Nullable;

/** Enqueues the jobs that Sluice admits. The caller remains responsible for any other job. Thread-safe. */
public final class JobRunrProducer {
    private final Sluice sluice;
    private final JobSchedulerAccessor scheduler;
    private final Function<Job, Map<String, String>> attributes;

    JobRunrProducer(Sluice sluice, AbstractJobScheduler scheduler, Function<Job, Map<String, String>> attributes) {
        this.sluice = requireNonNull(sluice, "the Sluice client is null");
        this.scheduler = new JobSchedulerAccessor(requireNonNull(scheduler, "the scheduler is null"));
        this.attributes = requireNonNull(attributes, "the attributes function is null");
    }

    /**
     * Enqueues {@code job} if it is admitted. Blocks as {@link Sluice#admit} does, and throws what the scheduler's
     * {@code create} throws.
     */
    public Admission enqueue(JobBuilder job) {
        return enqueue(job, null);
    }

    public Admission enqueue(JobBuilder job, @Nullable Unique unique) {
        return enqueue(scheduler.buildJob(job), unique);
    }

    /**
     * Enqueues {@code job} if it is admitted. Use it for a method with the {@code @Job} annotation, which a {@code
     * JobBuilder} rejects, and pass {@code new Job(new JobDetails(request))}.
     */
    public Admission enqueue(Job job, @Nullable Unique unique) {
        if (job.getVersion() > 0) {
            throw new IllegalArgumentException("Job " + job.getId() + " has already been saved. Pass a new Job.");
        }
        // Applies the annotation's labels now. The save would apply them after the rules are evaluated.
        new DefaultJobFilter().onCreating(job);
        var sluiceJob = new dev.sluice.sdk.Job(
                job.getJobDetails().getClassName(),
                job.getId().toString(),
                Sluice.DEFAULT_QUEUE,
                attributes.apply(job));
        return sluice.enqueue(JobRunrEngine.ENGINE, sluiceJob, unique, accepted -> {
            LockTokenMetadata.writeToken(job, accepted.stamp());
            return scheduler.saveJob(job) ? accepted : handleDuplicateId(job, accepted, unique);
        });
    }

    /** Cancels the admission, unless the stored job with the same id and lock token needs its key and backlog slot. */
    private Admission handleDuplicateId(Job job, Admission accepted, @Nullable Unique unique) {
        Job storedJob = scheduler.loadStoredJob(job);
        boolean pending = storedJob.hasState(StateName.ENQUEUED) || storedJob.hasState(StateName.SCHEDULED);
        boolean needsKey = storedJob.hasState(StateName.PROCESSING) && unique != null && !unique.untilStarted();
        if (!((pending || needsKey) && Objects.equals(LockTokenMetadata.readToken(storedJob), accepted.stamp()))) {
            accepted.cancel();
        }
        return Admission.ofDuplicate(Sluice.DEFAULT_QUEUE, "a job with this id is stored already");
    }
}
