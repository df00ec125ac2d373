package dev.sluice.server.ofrep;

import dev.sluice.core.Flag;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.RuleFreshness;
import dev.sluice.core.RuleSet;
import java.util.List;
import java.util.Optional;

/** Evaluates the flags of one rule set for one context, in OpenFeature's result format. */
record FlagEvaluator(RuleSet rules, RuleFreshness freshness, EvaluationContext context) {
    record FlagEvaluation(String key, boolean value, String reason, String variant) {
        FlagEvaluation withKey(String alias) {
            return new FlagEvaluation(alias, value, reason, variant);
        }
    }

    /**
     * Evaluates the flag {@code key}. Returns empty for an absent plain flag, so that the client applies its default. A
     * job flag has a built-in default.
     */
    Optional<FlagEvaluation> evaluateKey(String key) {
        FlagName name = FlagName.of(key);
        Flag flag = rules.getFlag(name);
        boolean absent = flag.gates().isEmpty()
                && (!name.controlsJobs() || name.subject().isBlank());
        return absent ? Optional.empty() : Optional.of(evaluateFlag(flag).withKey(key));
    }

    /** Evaluates all flags. A provider searches this list by key, so a job flag is listed under both aliases. */
    List<FlagEvaluation> evaluateAllFlags() {
        return rules.listFlags().stream()
                .flatMap(flag -> flag.parseName().listAliases().stream().map(evaluateFlag(flag)::withKey))
                .toList();
    }

    private FlagEvaluation evaluateFlag(Flag flag) {
        boolean enabled = rules.isEnabled(flag.name(), context.getActor(), context.attributes(), freshness);
        return new FlagEvaluation(flag.name(), enabled, getReason(flag), enabled ? "on" : "off");
    }

    private String getReason(Flag flag) {
        if (flag.parseName().kind() == FlagKind.DROP && (flag.suspended() || !freshness.isConfirmed())) {
            return "DISABLED";
        }
        if (flag.listOverrides().stream()
                .anyMatch(gate ->
                        context.attributes().entrySet().containsAll(gate.scope().entrySet()))) {
            return "TARGETING_MATCH";
        }
        return flag.resolveBaseValue().hasPercentage() ? "SPLIT" : "STATIC";
    }
}
