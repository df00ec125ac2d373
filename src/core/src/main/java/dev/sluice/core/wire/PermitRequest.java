package dev.sluice.core.wire;

import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /sdk/v1/permits}: requests a permit for one job. The server delays the response until the job
 * may start.
 *
 * @param revision the revision of the rules that define the quota
 * @param quota the name of the {@link dev.sluice.core.flow.Quota}, which identifies it together with {@code value}
 * @param jobId identifies a deferred job's reservation; may be empty
 * @param permit a random id chosen by the client, which can therefore release the permit even if the response is lost
 */
public record PermitRequest(@Nullable String revision, String quota, String value, String jobId, String permit) {
    /** The maximum time for which the server delays a response. It covers the interval between an engine's polls. */
    public static final long PATIENCE_MILLIS = 5_000;
}
