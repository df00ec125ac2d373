package dev.sluice.control.diagnosis;

import dev.sluice.control.history.Tenant;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The diagnosis of a queue. Text fields are plain text and may contain unescaped user-supplied names.
 *
 * @param contributing secondary causes, in descending order of weight
 * @param summary the result in one sentence
 * @param onset when latency began to rise, or when the hold began
 * @param worker the responsible worker, if there is exactly one
 * @param tenant the responsible tenant, if there is exactly one
 * @param present the current state, or null if there is no recent data
 * @param evidence sentences with the supporting measurements
 * @param advice the recommended action, in one sentence
 * @param command the suggested command, without {@code --env}
 */
public record Diagnosis(
        String environment,
        String queue,
        Cause cause,
        List<Cause> contributing,
        String summary,
        @Nullable Instant onset,
        @Nullable String worker,
        @Nullable Tenant tenant,
        @Nullable CurrentQueueState present,
        List<String> evidence,
        @Nullable String advice,
        @Nullable String command) {}
