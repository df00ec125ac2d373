package dev.sluice.control.fleet;

import java.util.List;

/**
 * The number of processes that have applied a revision.
 *
 * @param known false if Redis was unavailable; the other components are then undefined
 * @param millis the time from the commit until the last connected process applied the revision, or until the timeout
 * @param missing up to 10 processes that have not applied the revision
 */
public record PropagationStatus(boolean known, int applied, int total, long millis, List<ProcessStatus> missing) {
    static final PropagationStatus UNKNOWN = new PropagationStatus(false, 0, 0, 0, List.of());
}
