package dev.sluice.core;

/** What a process does with a job. */
public enum Action {
    RUN,
    /** Reschedule the job without consuming a retry. */
    DEFER,
    /** Discard the job. */
    DROP
}
