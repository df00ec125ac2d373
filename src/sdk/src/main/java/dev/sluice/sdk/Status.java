package dev.sluice.sdk;

import dev.sluice.sdk.internal.HealthSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the client's connection state.
 *
 * @param revision the revision of the active rules, or null if there are none
 * @param dropsConfirmed whether a drop flag would drop a job now. If false, it defers the job
 * @param problem why the client is unhealthy, or null if it is healthy
 */
public record Status(
        State state,
        @Nullable String revision,
        boolean dropsConfirmed,
        @Nullable String problem) {

    /** The state of the connection to the server. */
    public enum State {
        /** Changes are pushed as they happen. */
        STREAMING,
        /** The stream is down, and changes arrive with the reports every two seconds. */
        POLLING,
        /** The server has not confirmed the rules for 10 seconds. The last or cached rules remain active. */
        OUT_OF_TOUCH,
        /** Neither the server nor the disk cache has provided rules. */
        NO_RULES,
        /** The server rejects this process, for example after its token was revoked. The last rules remain active. */
        REJECTED,
        /** The client was closed. The last rules remain active. */
        CLOSED
    }

    static Status of(HealthSnapshot health) {
        String revision = health.revision();
        if (health.closed()) {
            return new Status(State.CLOSED, revision, false, "the client is closed");
        }
        if (health.rejection() != null) {
            return new Status(State.REJECTED, revision, false, health.rejection());
        }
        if (revision == null) {
            return new Status(State.NO_RULES, null, false, health.lastFailure());
        }
        if (!health.connected()) {
            return new Status(State.OUT_OF_TOUCH, revision, health.dropsConfirmed(), health.lastFailure());
        }
        return new Status(
                health.streaming() ? State.STREAMING : State.POLLING, revision, health.dropsConfirmed(), null);
    }

    /** Returns whether rule changes can reach this process. */
    public boolean healthy() {
        return state == State.STREAMING || state == State.POLLING;
    }
}
