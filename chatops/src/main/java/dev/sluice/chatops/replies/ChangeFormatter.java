package dev.sluice.chatops.replies;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.core.Flag;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Formats the edits of one change. Each kind of control has an implementation. */
sealed interface ChangeFormatter permits FlagChangeFormatter, FlowChangeFormatter, LockChangeFormatter {

    /**
     * Returns the formatter for {@code edits}. {@code otherFlag} is the result of {@link
     * FlagChangeFormatter#findOtherFlag}.
     */
    static ChangeFormatter of(String environment, List<ControlEdit> edits, @Nullable Flag otherFlag) {
        return switch (edits.getFirst().key().kind()) {
            case FLAG -> new FlagChangeFormatter(environment, edits, otherFlag);
            case LOCK -> new LockChangeFormatter(environment, edits.getFirst());
            case PAUSE, LIMIT, ROUTE, DIVERT -> new FlowChangeFormatter(environment, edits.getFirst());
        };
    }

    /** Returns the lines that describe the new state and the previous state. */
    List<String> formatLines();

    /** Returns the complete current state as a phrase, for a request that changed nothing. */
    String describeCurrentState();

    /**
     * Returns a line with the expiry time of the new value and the state after expiry, or empty if the value does not
     * expire.
     */
    Optional<String> formatExpiry(Instant now);

    /** Returns whether processes apply this kind of control, in which case the reply reports its propagation. */
    boolean isSentToProcesses();

    static String formatExpiryLine(Instant now, Instant expiresAt, String stateAfterExpiry) {
        return "Expires in %s, at %s (then: %s)."
                .formatted(
                        DurationFormat.formatBetween(now, expiresAt),
                        DurationFormat.formatTimestamp(expiresAt),
                        stateAfterExpiry);
    }

    static String formatIgnoredChecks(List<String> checks) {
        return checks.isEmpty() ? "" : "This overrode the " + String.join(" check and the ", checks) + " check.";
    }
}
