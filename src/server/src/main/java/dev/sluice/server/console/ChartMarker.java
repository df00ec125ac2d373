package dev.sluice.server.console;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A timestamp that is marked on the charts.
 *
 * @param label one or two characters that identify the marker in the legend
 * @param change the audit entry of the marked change, or null for the onset of an incident
 */
public record ChartMarker(
        Instant at, String label, @Nullable AuditEntryView change) {

    static ChartMarker ofOnset(Instant at) {
        return new ChartMarker(at, "!", null);
    }

    public boolean isOnset() {
        return change == null;
    }
}
