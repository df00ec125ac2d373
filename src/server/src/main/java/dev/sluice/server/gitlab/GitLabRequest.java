package dev.sluice.server.gitlab;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.Role;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.CheckOverride;
import dev.sluice.control.common.RequestRejectedException;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request to the GitLab-compatible API, with its parameters. Requires the admin role. Every resource under {@code
 * /api/v4} creates an instance.
 */
final class GitLabRequest {
    private static final List<String> COMMON_CHANGE_PARAMETERS = List.of("env", "reason", "force");

    private final Caller caller;
    private final Map<String, String> parameters;

    private GitLabRequest(
            Caller caller,
            HttpServerRequest httpRequest,
            byte @Nullable [] body,
            Collection<String> specificNames,
            List<String> commonNames) {
        this.caller = caller;
        if (caller.role() != Role.ADMIN) {
            throw RequestRejectedException.forbidden(
                    "The token %s has the %s role, and GitLab's API takes the admin role."
                            .formatted(caller.actor().name(), caller.role().getLabel()));
        }
        List<String> allowedNames = new ArrayList<>(specificNames);
        allowedNames.addAll(commonNames);
        parameters = ParameterParser.parseParameters(httpRequest, requireNonNullElse(body, new byte[0]), allowedNames);
    }

    /**
     * Parses a read-only request. Pagination parameters are accepted and ignored, as in GitLab's equivalent endpoints.
     */
    static GitLabRequest parseReadRequest(Caller caller, HttpServerRequest httpRequest) {
        return new GitLabRequest(caller, httpRequest, null, List.of(), List.of("env", "page", "per_page"));
    }

    /**
     * Parses a change request, which accepts {@code env}, {@code reason} and {@code force} in addition to {@code
     * specificNames}.
     */
    static GitLabRequest parseChangeRequest(
            Caller caller, HttpServerRequest httpRequest, byte @Nullable [] body, Collection<String> specificNames) {
        return new GitLabRequest(caller, httpRequest, body, specificNames, COMMON_CHANGE_PARAMETERS);
    }

    Caller getCaller() {
        return caller;
    }

    @Nullable
    String getEnvironment() {
        return findParameter("env").orElse(null);
    }

    /**
     * Returns the change request, which always overrides the consistency check: GitLab's API has no such check, so its
     * clients cannot request the override.
     */
    ChangeRequest toChangeRequest() {
        Set<CheckOverride> overrides = isForced()
                ? Set.of(CheckOverride.CONSISTENCY, CheckOverride.PRODUCTION)
                : Set.of(CheckOverride.CONSISTENCY);
        return new ChangeRequest(
                caller, getEnvironment(), findParameter("reason").orElse(null), null, overrides, null);
    }

    /**
     * Returns the value of the parameter {@code name}. An empty value is rejected, since it usually comes from an unset
     * shell variable.
     */
    Optional<String> findParameter(String name) {
        String value = parameters.get(name);
        if (value != null && value.isEmpty()) {
            throw new InvalidParameterException(name + " is empty");
        }
        return Optional.ofNullable(value);
    }

    /** Returns the names of the supplied parameters, except {@code COMMON_CHANGE_PARAMETERS}. */
    List<String> getSpecificParameterNames() {
        return parameters.keySet().stream()
                .filter(name -> !COMMON_CHANGE_PARAMETERS.contains(name))
                .sorted()
                .toList();
    }

    String requireParameter(String name) {
        return findParameter(name).orElseThrow(() -> new InvalidParameterException(name + " is missing"));
    }

    private boolean isForced() {
        return switch (parameters.getOrDefault("force", "").toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0", "" -> false;
            default -> throw new InvalidParameterException("force is invalid");
        };
    }
}
