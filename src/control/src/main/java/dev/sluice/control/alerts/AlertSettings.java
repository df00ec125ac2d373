package dev.sluice.control.alerts;

import com.google.common.base.Splitter;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.EnvironmentVariables;
import dev.sluice.control.common.RequestRejectedException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The alert configuration.
 *
 * @param fireAfter how long a threshold must be breached before the alert fires
 * @param clearAfter how long the condition must be OK before the alert resolves
 * @param off the disabled alert kinds
 */
public record AlertSettings(Duration fireAfter, Duration clearAfter, Duration latencyThreshold, Set<String> off) {
    static final String OFF = "SLUICE_ALERTS_OFF";
    static final String ALL = "all";

    /** Parses the settings from environment variables. An invalid value causes an exception with a one-line message. */
    public static AlertSettings from(Map<String, String> variables) {
        AlertConfig config = new EnvironmentVariables(variables).readMapping(AlertConfig.class);
        return new AlertSettings(
                parseDuration("SLUICE_ALERT_AFTER", config.alertAfter()),
                parseDuration("SLUICE_ALERT_CLEAR_AFTER", config.alertClearAfter()),
                parseDuration("SLUICE_QUEUE_LATENCY_THRESHOLD", config.queueLatencyThreshold()),
                Splitter.onPattern("[\\s,]+")
                        .omitEmptyStrings()
                        .splitToStream(config.alertsOff().orElse(""))
                        .map(AlertNameResolver::normalizeKind)
                        .collect(Collectors.toSet()));
    }

    boolean isEnabled(String kind) {
        return !off.contains(ALL) && !off.contains(kind);
    }

    /** Returns an interval short enough that {@code fireAfter} spans at least three evaluations. */
    Duration getEvaluationInterval() {
        return Duration.ofMillis(Math.min(4_500, fireAfter.toMillis() / 3));
    }

    Duration getExplanationInterval() {
        return getEvaluationInterval().multipliedBy(6);
    }

    private static Duration parseDuration(String variableName, String value) {
        try {
            return DurationFormat.parseTimer(value);
        } catch (RequestRejectedException rejection) {
            throw RequestRejectedException.invalid(variableName + ": " + rejection.getMessage());
        }
    }
}
