package dev.sluice.control.diagnosis;

import java.util.List;
import java.util.Optional;

/** Looks up the controls of one environment that affect one queue. */
interface ControlImpactSource {

    Optional<ControlImpact> findPause();

    /** Returns the active flags and limit that may defer or drop the jobs of {@code worker}. */
    List<ControlImpact> findHolds(String worker);

    /** Returns the routes to the queue, and one entry for each tenant that is diverted from it or to it. */
    List<ControlImpact> findRouting();

    /** Returns the changes between the epoch seconds {@code from} and {@code to}, newest first. */
    List<ControlImpact> findChanges(long from, long to);
}
