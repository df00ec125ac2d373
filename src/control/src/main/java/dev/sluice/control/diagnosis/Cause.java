package dev.sluice.control.diagnosis;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The primary result of a queue diagnosis. */
public enum Cause {
    HEALTHY,
    NOT_ENOUGH_DATA,
    WORKER_SURGE,
    TENANT_SURGE,
    NEW_WORKER,
    /** The enqueue rate rose, and no single worker or tenant dominates the increase. */
    BROAD_SURGE,
    RETRY_STORM,
    SLOWER_JOBS,
    FEWER_WORKERS,
    /** A Sluice control is deferring or dropping jobs, or a control change caused a surge. */
    CONTROL,
    /** Latency rose, although neither the enqueue rate nor the throughput changed significantly. */
    AT_CAPACITY;

    /** Returns whether the diagnosis found a problem or an active hold. */
    public boolean isProblem() {
        return this != HEALTHY && this != NOT_ENOUGH_DATA;
    }

    @JsonValue
    public String getLabel() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
