package dev.sluice.control.common;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/**
 * The server's periods, delays and leases that tests shorten, each through an environment variable such as {@code
 * SLUICE_INTERVALS_LEADER_LEASE}. Only the defaults are supported in production. The scheduler's resolution is 1 s.
 */
@ConfigMapping(prefix = "sluice.intervals")
public interface Intervals {

    /** Returns the cron expression on which a replica writes the completed history buckets to PostgreSQL. */
    @WithDefault("3/10 * * * * ?")
    String historyFlushCron();

    /** Returns the cron expression on which queue stores are sampled, at most once for each history bucket. */
    @WithDefault("7/10 * * * * ?")
    String historySampleCron();

    /**
     * Returns the delay between the end of a history bucket and its completion. Reports arrive within 2 s, and every
     * replica flushes them after 3 s.
     */
    @WithDefault("PT6S")
    Duration historySettleDelay();

    /** Returns the time without a report after which a process counts as disconnected: five report intervals. */
    @WithDefault("PT10S")
    Duration processTimeout();

    /**
     * Returns how long jobs may be dropped after the rules were last confirmed against PostgreSQL. Must be at most 60
     * s.
     */
    @WithDefault("PT60S")
    Duration dropFreshness();

    /** Returns how long after its last renewal the leader's lease expires. The leader renews it every second. */
    @WithDefault("PT5S")
    Duration leaderLease();

    /** Returns how long a permit is held without renewal. Clients assume {@code Upkeep.LEASE_MILLIS}. */
    @WithDefault("PT15S")
    Duration permitLease();

    /**
     * Returns how long a rule stream may be unwritable before it is closed, rounded down to a multiple of the heartbeat
     * interval.
     */
    @WithDefault("PT30S")
    Duration streamStallTimeout();

    /** Returns the time after which a text search of the audit log returns a partial page with a cursor. */
    @WithDefault("PT2S")
    Duration auditSearchTimeout();

    /** Returns the minimum time between two Slack messages to one destination. */
    @WithDefault("PT1S")
    Duration slackPostSpacing();

    /** Returns the period of the job that sends due reminders. */
    @WithDefault("PT2S")
    Duration reminderPeriod();

    /** Returns the period of the job that starts and ends diversions. */
    @WithDefault("PT2S")
    Duration diversionPeriod();

    /**
     * Returns the minimum age at which a diversion can end. Reports are delayed, so a more recent diversion would
     * appear drained.
     */
    @WithDefault("PT30S")
    Duration diversionMinAge();

    /** Returns the period of the job that resumes abandoned bulk operations and restores. */
    @WithDefault("PT2S")
    Duration archiveRecoveryPeriod();

    /** Returns the period of the job that deletes expired archives. */
    @WithDefault("PT1H")
    Duration archiveCleanupPeriod();
}
