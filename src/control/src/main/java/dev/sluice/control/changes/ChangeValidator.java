package dev.sluice.control.changes;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.FlagChange;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.LockState;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.core.Flag;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs the channel, lock and consistency checks. Automatic changes and changes that only clear the lock are exempt. */
@Singleton
public class ChangeValidator {
    private final ProductionChannelPolicy channelPolicy;
    private final ControlRepository controlRepository;
    private final EnvironmentRegistry environments;

    ChangeValidator(
            ProductionChannelPolicy channelPolicy,
            ControlRepository controlRepository,
            EnvironmentRegistry environments) {
        this.channelPolicy = channelPolicy;
        this.controlRepository = controlRepository;
        this.environments = environments;
    }

    /**
     * Returns the names of the failed checks that {@code request} overrides. Throws {@code CheckFailedException} with a
     * list of the failed checks that it does not override, if there are any.
     */
    public List<String> validateChange(
            ChangeRequest request, String environment, List<ControlEdit> edits, Instant now) {
        if (request.caller().door() == RequestSource.SYSTEM
                || edits.stream().allMatch(edit -> edit.key().equals(LockState.KEY) && edit.after() == null)) {
            return List.of();
        }
        channelPolicy.requireAllowed(request.caller(), environment);
        List<ControlEdit> effectiveEdits = edits.stream()
                .filter(edit -> edit.changesState() && !edit.key().equals(LockState.KEY))
                .toList();
        Map<CheckOverride, String> failures =
                effectiveEdits.isEmpty() ? new EnumMap<>(CheckOverride.class) : checkLock(environment, now);
        effectiveEdits.reversed().stream()
                .flatMap(edit -> findInconsistency(environment, edit).stream())
                .findFirst()
                .ifPresent(cause -> failures.put(CheckOverride.CONSISTENCY, cause));
        return applyOverrides(request, failures);
    }

    /** Runs the channel and lock checks for a request that operates on stored jobs and changes no control. */
    public List<String> validateBulkOperation(ChangeRequest request, String environment, Instant now) {
        if (request.caller().door() == RequestSource.SYSTEM) {
            return List.of();
        }
        channelPolicy.requireAllowed(request.caller(), environment);
        return applyOverrides(request, checkLock(environment, now));
    }

    private Map<CheckOverride, String> checkLock(String environment, Instant now) {
        Map<CheckOverride, String> failures = new EnumMap<>(CheckOverride.class);
        controlRepository
                .findUnexpired(environment, LockState.KEY, now)
                .ifPresent(lock -> failures.put(CheckOverride.PRODUCTION, formatLockFailure(lock, now)));
        return failures;
    }

    private static List<String> applyOverrides(ChangeRequest request, Map<CheckOverride, String> failures) {
        List<String> failedChecks =
                failures.keySet().stream().map(CheckOverride::getCheckName).toList();
        failures.keySet().removeAll(request.checkOverrides());
        if (!failures.isEmpty()) {
            throw new CheckFailedException(formatFailures(failures, request.caller()), failures.keySet());
        }
        return failedChecks;
    }

    private Optional<String> findInconsistency(String environment, ControlEdit edit) {
        if (edit.key().kind() != ControlKind.FLAG
                || !environments
                        .getNames()
                        .containsAll(List.of(EnvironmentRegistry.PRODUCTION, EnvironmentRegistry.STAGING))) {
            return Optional.empty();
        }
        String name = edit.key().name();
        if (environment.equals(EnvironmentRegistry.PRODUCTION)
                && FlagConsistencyCheck.enablesFlagDisabledInStaging(
                        FlagChange.of(edit), loadFlag(EnvironmentRegistry.STAGING, edit))) {
            return Optional.of(
                    "The consistency check: this enables " + name + " on production, and it is off on staging.");
        }
        if (environment.equals(EnvironmentRegistry.STAGING)
                && FlagConsistencyCheck.disablesFlagEnabledInProduction(
                        FlagChange.of(edit), loadFlag(EnvironmentRegistry.PRODUCTION, edit))) {
            return Optional.of(
                    "The consistency check: this disables " + name + " on staging, and it is enabled on production.");
        }
        return Optional.empty();
    }

    private Flag loadFlag(String environment, ControlEdit edit) {
        return FlagState.extractFlag(
                edit.key(),
                controlRepository
                        .findByKey(environment, edit.key())
                        .map(Control::state)
                        .orElse(null));
    }

    private static String formatLockFailure(Control lock, Instant now) {
        Instant until = lock.state().findNextExpiry();
        return "The production check: %s locked %s %s ago%s. Reason: %s"
                .formatted(
                        lock.owner().name(),
                        lock.environment(),
                        DurationFormat.formatBetween(lock.startedAt(), now),
                        until == null ? "" : ", for " + DurationFormat.formatBetween(now, until) + " more",
                        lock.reason());
    }

    private static String formatFailures(Map<CheckOverride, String> failures, Caller caller) {
        String options = failures.keySet().stream()
                .map(override -> "--" + override.getOptionName())
                .collect(Collectors.joining(" "));
        String parameter = failures.keySet().stream()
                .map(CheckOverride::getCheckName)
                .collect(Collectors.joining(",", " (for a REST resource: ?ignore=", ")"));
        return "Nothing was changed.\n" + String.join("\n", failures.values()) + "\nTo override, which is audited, add "
                + switch (caller.door()) {
                    case GITLAB -> "force=true";
                    case API -> options + parameter;
                    default -> options;
                };
    }
}
