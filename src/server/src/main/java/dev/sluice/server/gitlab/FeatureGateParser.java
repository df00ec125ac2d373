package dev.sluice.server.gitlab;

import com.google.common.base.Splitter;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.FlagEditor;
import dev.sluice.control.model.JobScope;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Parses a {@code POST /features/:name} request into an edit of a flag. */
final class FeatureGateParser {
    private static final List<String> TARGETS = List.of(
            "user",
            "project",
            "group",
            "namespace",
            "feature_group",
            "organization",
            "repository",
            "runner",
            "endpoint");
    static final List<String> PARAMETERS =
            Stream.concat(Stream.of("value", "key"), TARGETS.stream()).toList();
    private static final List<Map<String, String>> BASE = JobScope.ALL.expandCombinations();

    private FeatureGateParser() {}

    static UnaryOperator<Flag> parseEdit(GitLabRequest request, FlagName name) {
        String rawValue = request.requireParameter("value").toLowerCase(Locale.ROOT);
        List<Map<String, String>> targets = parseTargets(request);
        if (rawValue.equals("opt_out") || rawValue.equals("remove_opt_out")) {
            if (targets.isEmpty()) {
                throw RequestRejectedException.invalid(rawValue + " needs a target, such as project=acme/shop.");
            }
            return rawValue.equals("opt_out")
                    ? flag -> FlagEditor.setValue(flag, targets, FlagValue.FALSE, null)
                    : flag -> FlagEditor.removeOverrides(flag, targets, FlagValue.FALSE);
        }
        FlagValue value = parseValue(rawValue);
        boolean ofTime = parsePercentageKey(request).equals(Feature.PERCENTAGE_OF_TIME);
        if (targets.isEmpty() && value.hasPercentage() && ofTime && name.kind() != FlagKind.RUN) {
            throw RequestRejectedException.invalid(
                    "Only a run flag takes a percentage of time. For a steady share of actors, add key="
                            + Feature.PERCENTAGE_OF_ACTORS + ".");
        }
        if (value.enablesNone() && !targets.isEmpty() && !name.controlsJobs()) {
            return flag -> disableTargets(flag, targets);
        }
        return flag -> FlagEditor.setValue(flag, targets.isEmpty() ? BASE : targets, value, null);
    }

    /** Returns the percentage type that {@code request} selects. */
    static String parsePercentageKey(GitLabRequest request) {
        String key =
                request.findParameter("key").orElse(Feature.PERCENTAGE_OF_TIME).toLowerCase(Locale.ROOT);
        if (!key.equals(Feature.PERCENTAGE_OF_TIME) && !key.equals(Feature.PERCENTAGE_OF_ACTORS)) {
            throw new InvalidParameterException("key does not have a valid value: it is " + Feature.PERCENTAGE_OF_ACTORS
                    + " or " + Feature.PERCENTAGE_OF_TIME);
        }
        return key;
    }

    /**
     * Disables {@code targets}. As in GitLab, an enabled target that is disabled again follows the base value, so its
     * override is removed.
     */
    private static Flag disableTargets(Flag flag, List<Map<String, String>> targets) {
        if (!flag.resolveBaseValue().enablesNone()) {
            return FlagEditor.setValue(flag, targets, FlagValue.FALSE, null);
        }
        Flag remaining = FlagEditor.removeOverrides(flag, targets, FlagValue.TRUE);
        return remaining.gates().isEmpty() ? FlagEditor.setValue(remaining, BASE, FlagValue.FALSE, null) : remaining;
    }

    /** Returns one scope for each target, so targets are combined with OR. */
    private static List<Map<String, String>> parseTargets(GitLabRequest request) {
        List<Map<String, String>> scopes = new ArrayList<>();
        for (String target : TARGETS) {
            request.findParameter(target).ifPresent(list -> {
                if (request.findParameter("key").isPresent()) {
                    throw new InvalidParameterException("key, " + target + " are mutually exclusive");
                }
                String attribute = target.equals("endpoint") ? "caller_id" : target;
                scopes.addAll(JobScope.ALL
                        .withAttribute(attribute, Splitter.on(',').splitToList(list))
                        .expandCombinations());
            });
        }
        return scopes;
    }

    private static FlagValue parseValue(String rawValue) {
        if (rawValue.equals("true") || rawValue.equals("false")) {
            return FlagValue.of(rawValue.equals("true"));
        }
        if (!NumberFormats.isPercentSyntax(rawValue)) {
            throw RequestRejectedException.invalid(
                    "The value is true, false or a percentage, not " + TextUtils.quote(rawValue) + ".");
        }
        return new FlagValue(NumberFormats.parsePercent(rawValue), null);
    }
}
