package dev.sluice.control.diagnosis;

/**
 * An active control, or a past change to one, that may affect a queue.
 *
 * @param subject the worker of a job flag or limit, the queue of a pause, the tenant of an active diversion, or
 *     otherwise the control's name
 * @param description the control's effect or the change's action, as a phrase
 * @param feedsQueue whether it sends jobs to the queue being diagnosed
 * @param changedAtSecond the epoch second of its last change
 */
record ControlImpact(
        Type type,
        String subject,
        String description,
        boolean feedsQueue,
        long changedAtSecond,
        long changeId,
        String actorName) {

    /** How a control affects a queue. */
    enum Type {
        JOB_FLAG,
        /** A flag that is currently dropping jobs. */
        DROP,
        PAUSE,
        LIMIT,
        /** A limit whose circuit breaker is currently open. */
        BREAKER,
        ROUTE,
        DIVERSION,
        OTHER
    }
}
