package dev.sluice.control.rules;

/**
 * The position of a process's revision in the history.
 *
 * @param number the revision number; -1 if the process has no revision, or has a revision that is not in the history
 * @param ahead true if PostgreSQL is unavailable and the revision may be newer than this replica's. Serving this
 *     replica's rules to that process could remove a hold.
 */
public record RevisionStatus(long number, boolean ahead) {
    public static final RevisionStatus NONE = new RevisionStatus(-1, false);
}
