package dev.sluice.control.queues.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The collection in which an engine stores a job. */
public enum JobLocation {
    /** A named queue of jobs that are ready to run. */
    QUEUE,
    /** The set of jobs that are scheduled to run later, including deferred jobs. */
    SCHEDULED,
    /** The set of failed jobs that are scheduled for a retry. */
    RETRYING,
    /** The set of failed jobs that have no remaining retries. */
    DEAD;

    @JsonValue
    public String getLabel() {
        return name().toLowerCase(Locale.ROOT);
    }
}
