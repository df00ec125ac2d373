package dev.sluice.control.model;

/** The cause of a change. */
public enum ChangeTrigger {
    /** An operator requested the change, directly or through an expiry or a ramp schedule. */
    REQUESTED,
    /** The error rate of a ramp exceeded its limit. */
    RAMP_ROLLBACK,
    /** Sluice updated the runtime state of a control: a circuit breaker or the diverted tenants. */
    ADJUSTMENT,
    /** Sluice suspended the drop flags of a database that was restored from a backup. */
    BACKUP_RESTORE
}
