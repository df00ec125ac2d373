package dev.sluice.acceptance.faults;

import java.util.List;
import java.util.Set;

/**
 * All events of one run. Times are {@link System#nanoTime}, which on Linux is one clock for all processes.
 *
 * @param commits oldest first, including those that a restore has since removed
 * @param jobs the number of enqueued jobs; their ids start at 0, and none is left in the engine
 */
record RunHistory(
        List<CommandRecord> commands,
        List<AuditCommit> commits,
        List<AuditSnapshot> auditSnapshots,
        List<RevisionConfirmation> confirmations,
        List<Attempt> attempts,
        List<JobRemoval> removals,
        int jobs,
        List<NoDropWindow> noDropWindows,
        List<ProbeResult> probes,
        List<RecoveryMeasurement> recoveries) {

    /** The commands that an operator sends. */
    enum CommandType {
        DEFER("jobs defer %s"),
        DEFER_TENANT("jobs defer %s --tenant " + JobGenerator.HELD_TENANT),
        DROP("jobs drop %s"),
        TIMED_DROP("jobs drop %s --for " + ControlModel.TIMED_DROP_TTL.toSeconds() + "s"),
        RESUME("jobs resume %s"),
        MARK("feature set %s true");

        final String command;

        CommandType(String command) {
            this.command = command;
        }
    }

    /**
     * A command and its response.
     *
     * @param reason a unique text that links the command to its audit rows
     * @param status the HTTP status, or 0 if there was no response
     * @param changeId 0 unless the response acknowledged a change
     */
    record CommandRecord(
            String reason,
            CommandType type,
            String subject,
            long sentAt,
            long respondedAt,
            int status,
            long changeId,
            String text) {}

    /**
     * A revision in the audit log, or the restore of a backup.
     *
     * @param at the commit time, which is no later than the time at which any process could have received the revision
     * @param backup for a restore, the latest revision in the backup; otherwise null
     */
    record AuditCommit(String revision, long changeId, long at, String reason, String backup) {}

    /** The reasons in the audit log at time {@code at}. No backup was restored between {@code since} and {@code at}. */
    record AuditSnapshot(long since, long at, Set<String> reasons) {}

    /** A revision that the servers listed as applied by a process. */
    record RevisionConfirmation(String process, String revision, long at) {}

    /**
     * One execution that the engine started.
     *
     * @param generation how many times the process had been started
     * @param version the engine's version of the job's row, which is unique to this attempt
     * @param revision the process's revision immediately before the attempt, or null if it had no rules
     */
    record Attempt(
            String process,
            int generation,
            int job,
            long version,
            int failures,
            String revision,
            long startedAt,
            long endedAt,
            boolean ran) {}

    /** The deletion of a job from the engine's table. */
    record JobRemoval(int job, long version) {}

    /**
     * The time at which a process applied the marker flag of a recovery. A {@code marker} of -1 means that the process
     * is about to connect.
     */
    record MarkerObservation(int marker, long at, long skewSeconds) {}

    /** A period in which {@code process}, or every process if it is null, had no fresh drop flag. */
    record NoDropWindow(String process, long from, long to) {}

    /**
     * A check made during a fault.
     *
     * @param millis the duration of the command, or 0 if the check sent none
     */
    record ProbeResult(String description, boolean passed, String actual, long millis) {}

    /**
     * The time from the end of a fault until a new change was acknowledged and every process had applied it.
     *
     * @param load the machine's load average at that time
     */
    record RecoveryMeasurement(int number, Fault fault, long millis, double load) {}
}
