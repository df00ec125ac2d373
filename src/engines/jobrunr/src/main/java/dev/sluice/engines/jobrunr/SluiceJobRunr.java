package dev.sluice.engines.jobrunr;

import dev.sluice.engines.jobrunr.internal.GatedPerformerFactory;
import dev.sluice.sdk.Sluice;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jobrunr.jobs.Job;
import org.jobrunr.scheduling.AbstractJobScheduler;

/**
 * The Sluice adapter for all JobRunr background job servers in this process.
 *
 * <pre>{@code
 * SluiceJobRunr.install(Sluice.connect(url, token));
 * }</pre>
 *
 * <p>A job's worker name is the fully qualified name of the class whose method runs: for a {@code JobRequest}, its
 * handler. JobRunr loads the adapter from the class path and may start first. Until {@link #install} or {@link #bypass}
 * is called, every job is deferred with a warning, so that a process that starts during a hold runs no held job.
 */
public final class SluiceJobRunr {

    private SluiceJobRunr() {}

    /** Applies the decisions of {@code sluice} to all subsequent jobs, with the attributes of {@link #attributesOf}. */
    public static void install(Sluice sluice) {
        install(sluice, SluiceJobRunr::attributesOf);
    }

    /**
     * Applies the decisions of {@code sluice} to all subsequent jobs.
     *
     * @param attributes returns the attributes that scoped flags match. Called concurrently, before each execution. If
     *     it throws, the job is deferred for a minute, since scoped holds cannot be evaluated
     */
    public static void install(Sluice sluice, Function<Job, Map<String, String>> attributes) {
        GatedPerformerFactory.installClient(
                Objects.requireNonNull(sluice, "the Sluice client is null"),
                Objects.requireNonNull(attributes, "the attributes function is null"));
    }

    /**
     * Returns a producer for a {@code JobScheduler} or a {@code JobRequestScheduler}. It does not require {@link
     * #install}.
     *
     * @throws IllegalStateException if this release of JobRunr is not supported
     */
    public static JobRunrProducer producer(Sluice sluice, AbstractJobScheduler scheduler) {
        return producer(sluice, scheduler, SluiceJobRunr::attributesOf);
    }

    /** Returns a producer that uses {@code attributes}, which must be the function that the consumers use. */
    public static JobRunrProducer producer(
            Sluice sluice, AbstractJobScheduler scheduler, Function<Job, Map<String, String>> attributes) {
        return new JobRunrProducer(sluice, scheduler, attributes);
    }

    /** Disables the adapter so that every job runs, for tests and machines without a Sluice server. */
    public static void bypass() {
        GatedPerformerFactory.installBypass();
    }

    /**
     * Returns the default attributes of {@code job}: each label of the form {@code tenant:acme} or {@code tenant=acme},
     * and the job's method name as {@code method}. Each key is also added in lower case, and the first label for a key
     * takes precedence.
     *
     * @return a new mutable map
     */
    public static Map<String, String> attributesOf(Job job) {
        Map<String, String> attributes = new HashMap<>();
        for (String label : job.getLabels()) {
            String[] parts = label.split("[:=]", 2);
            if (parts.length == 2) {
                String key = parts[0].strip();
                attributes.putIfAbsent(key, parts[1].strip());
                attributes.putIfAbsent(key.toLowerCase(Locale.ROOT), parts[1].strip());
            }
        }
        attributes.putIfAbsent("method", job.getJobDetails().getMethodName());
        return attributes;
    }
}
