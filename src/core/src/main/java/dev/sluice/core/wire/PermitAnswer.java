package dev.sluice.core.wire;

/**
 * The response to a {@link PermitRequest}: whether the job may start now.
 *
 * @param delayMillis the time until a denied job's reserved start time; 0 if it has none and must be deferred with the
 *     same delay as a held job
 * @param atMillis the scheduled start time on Redis's clock, or 0 if there is none. A client that reads the response
 *     much later should repeat the request, or jobs would start in a burst
 */
public record PermitAnswer(boolean granted, long delayMillis, long atMillis) {
    public static final PermitAnswer FREE = new PermitAnswer(true, 0, 0);
}
