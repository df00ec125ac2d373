package dev.sluice.control.rules;

import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.FlowStateIndex;
import dev.sluice.control.model.Revision;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.Flag;
import dev.sluice.core.RuleSet;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.FlowDelta;
import dev.sluice.core.wire.Delta;
import dev.sluice.core.wire.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An environment's rules at one revision, with the most recent deltas. */
public final class VersionedRules {
    /** The number of revisions by which a stream can lag and still receive deltas instead of a snapshot. */
    private static final int MAX_DELTAS = 64;

    /** Bounds the total size of the deltas, because a delta that reorders many routes can be as large as a snapshot. */
    private static final long MAX_DELTA_CHARACTERS = 4_000_000;

    /** The serialized change event between two revisions. */
    public record RevisionDelta(String from, String to, String json) {}

    private final String environment;
    private final Revision revision;
    private final String revisionText;
    private final RuleSet rules;
    private final FlowStateIndex flowStates;
    private final List<RevisionDelta> deltas;

    private VersionedRules(
            String environment,
            Revision revision,
            RuleSet rules,
            FlowStateIndex flowStates,
            List<RevisionDelta> deltas) {
        this.flowStates = flowStates;
        this.environment = environment;
        this.revision = revision;
        this.revisionText = revision.toString();
        this.rules = rules;
        this.deltas = deltas;
    }

    static VersionedRules of(String environment, Revision revision, List<ControlEdit> controls) {
        FlowStateIndex flow = FlowStateIndex.EMPTY.applyEdits(controls).orElse(FlowStateIndex.EMPTY);
        return new VersionedRules(
                environment,
                revision,
                RuleSet.EMPTY.withChanges(flow.toFlow()).withChanges(extractFlags(controls)),
                flow,
                List.of());
    }

    VersionedRules applyEdits(Revision to, List<ControlEdit> edits) {
        List<Flag> flags = extractFlags(edits);
        Optional<FlowStateIndex> changed = flowStates.applyEdits(edits);
        Flow flow = changed.map(FlowStateIndex::toFlow).orElse(null);
        FlowDelta flowChange = flow == null
                ? null
                : FlowDelta.computeDelta(rules.getFlowRules().getSource(), flow);
        List<RevisionDelta> retainedDeltas = new ArrayList<>(deltas);
        retainedDeltas.add(new RevisionDelta(
                revisionText,
                to.toString(),
                StoredJson.serialize(new Delta(revisionText, to.toString(), flags, flowChange))));
        while (retainedDeltas.size() > MAX_DELTAS
                || (retainedDeltas.size() > 1 && countCharacters(retainedDeltas) > MAX_DELTA_CHARACTERS)) {
            retainedDeltas.remove(0);
        }
        RuleSet ruleSet = rules.withChanges(flags);
        return new VersionedRules(
                environment,
                to,
                flow == null ? ruleSet : ruleSet.withChanges(flow),
                changed.orElse(flowStates),
                retainedDeltas);
    }

    VersionedRules withoutDeltas() {
        return new VersionedRules(environment, revision, rules, flowStates, List.of());
    }

    public String getEnvironment() {
        return environment;
    }

    public Revision getRevision() {
        return revision;
    }

    /** Returns the revision in its wire format. */
    public String getRevisionText() {
        return revisionText;
    }

    public RuleSet getRules() {
        return rules;
    }

    public FlowStateIndex getFlowStates() {
        return flowStates;
    }

    public Snapshot toSnapshot() {
        return new Snapshot(
                environment,
                revisionText,
                rules.listFlags(),
                rules.getFlowRules().getSource());
    }

    /**
     * Returns the deltas from {@code baseRevision} to this revision, or an empty list if {@code baseRevision} is this
     * revision or its delta is no longer retained.
     */
    public List<RevisionDelta> getDeltasSince(String baseRevision) {
        for (int i = deltas.size() - 1; i >= 0; i--) {
            if (deltas.get(i).from().equals(baseRevision)) {
                return deltas.subList(i, deltas.size());
            }
        }
        return List.of();
    }

    private static long countCharacters(List<RevisionDelta> deltas) {
        return deltas.stream().mapToLong(delta -> delta.json().length()).sum();
    }

    private static List<Flag> extractFlags(List<ControlEdit> edits) {
        return edits.stream()
                .filter(edit -> edit.key().kind() == ControlKind.FLAG)
                .map(edit -> FlagState.extractFlag(edit.key(), edit.after()))
                .toList();
    }
}
