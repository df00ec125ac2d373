package dev.sluice.core.wire;

/**
 * The server's state: the stream's {@code heartbeat} event, and the response to a {@link Report}.
 *
 * <p>Only the response to a report confirms a process's rules, as of the time when the report was sent. A stream event
 * may have been buffered for any length of time.
 *
 * @param nowMillis epoch time on the server's clock
 * @param confirmedAgoMillis the time since PostgreSQL last confirmed that this revision is the newest
 */
public record Heartbeat(String revision, long nowMillis, long confirmedAgoMillis) {
    public static final String EVENT = "heartbeat";
    public static final long INTERVAL_MILLIS = 3_000;
}
