package dev.sluice.sdk.internal;

import dev.sluice.core.RuleSet;
import dev.sluice.core.wire.Delta;
import dev.sluice.core.wire.Snapshot;

/** One revision of an environment's rules, in compiled form. */
record RulesRevision(String environment, String revision, RuleSet ruleSet) {

    static RulesRevision of(Snapshot snapshot) {
        return new RulesRevision(
                snapshot.environment(),
                snapshot.revision(),
                RuleSet.EMPTY.withChanges(snapshot.flow()).withChanges(snapshot.flags()));
    }

    RulesRevision withDelta(Delta delta) {
        RuleSet flags = ruleSet.withChanges(delta.flags());
        return new RulesRevision(
                environment,
                delta.revision(),
                delta.flow() == null
                        ? flags
                        : flags.withChanges(
                                delta.flow().applyTo(ruleSet.getFlowRules().getSource())));
    }

    Snapshot toSnapshot() {
        return new Snapshot(
                environment,
                revision,
                ruleSet.listFlags(),
                ruleSet.getFlowRules().getSource());
    }
}
