package dev.sluice.sdk;

/** The result of a job that ran. A deferred or dropped job has no outcome. */
public enum Outcome {
    SUCCEEDED,
    FAILED
}
