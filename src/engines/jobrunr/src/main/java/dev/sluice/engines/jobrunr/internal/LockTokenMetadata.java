package dev.sluice.engines.jobrunr.internal;

import dev.sluice.sdk.Admission;
import org.jobrunr.jobs.Job;
import org.jspecify.annotations.Nullable;

/** Stores a unique job's lock token in its metadata, since JobRunr limits the number and length of labels. */
public final class LockTokenMetadata {
    private LockTokenMetadata() {}

    public static @Nullable String readToken(Job job) {
        return job.getMetadata().get(Admission.STAMP_ATTRIBUTE) instanceof String token ? token : null;
    }

    public static void writeToken(Job job, @Nullable String token) {
        if (token == null) {
            job.getMetadata().remove(Admission.STAMP_ATTRIBUTE);
        } else {
            job.getMetadata().put(Admission.STAMP_ATTRIBUTE, token);
        }
    }
}
