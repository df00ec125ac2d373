package dev.sluice.control.history;

import dev.sluice.control.common.TextUtils;
import dev.sluice.core.flow.Engine;
import dev.sluice.core.wire.EngineDetails;
import dev.sluice.core.wire.QueueCounts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A queue's engine as a process reported it.
 *
 * @param label null if no process has reported the engine
 * @param details null if the process reported only a label
 */
public record ReportedEngine(
        @Nullable String label, @Nullable EngineDetails details) {
    static final ReportedEngine UNKNOWN = new ReportedEngine(null, null);

    static ReportedEngine of(Engine engine) {
        return new ReportedEngine(engine.label(), EngineDetails.of(engine));
    }

    /** Returns the engine in validated {@code counts}, without unprintable characters or unknown capabilities. */
    static ReportedEngine of(QueueCounts counts) {
        if (counts.engine() == null) {
            return UNKNOWN;
        }
        String label = TextUtils.replaceUnprintable(counts.engine());
        EngineDetails details = counts.engineDetails();
        if (details == null) {
            return new ReportedEngine(label, null);
        }
        String title = TextUtils.replaceUnprintable(details.title()).strip();
        return of(new EngineDetails(title, details.capabilities()).toEngine(label));
    }

    /**
     * Returns the engine with its capabilities, or empty if they are unknown. Processes of release 0.1.0 report only a
     * label, which identifies one of that release's adapters.
     */
    public Optional<Engine> toEngine() {
        return label == null || details == null ? Engine.ofLabel(label) : Optional.of(details.toEngine(label));
    }

    /** Returns this engine, or {@code fallback} if {@code label} is null. */
    ReportedEngine withFallback(ReportedEngine fallback) {
        return label == null ? fallback : this;
    }
}
