package dev.sluice.server.workers;

import dev.sluice.control.rules.VersionedRules;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagName;
import dev.sluice.core.RuleSet;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Limit;
import java.util.Map;
import java.util.TreeMap;

/**
 * A summary of the rules for a client that does not evaluate them. The jobs of an unlisted worker run, unless their
 * queue is paused.
 *
 * @param workers the action for each worker name: {@code defer} if every job is deferred until the next revision;
 *     {@code limit} if the flags allow every job and a limit applies; otherwise {@code ask}. A drop flag always results
 *     in {@code ask}, since its effect depends on the time and on rule freshness
 */
public record ControlledWorkers(String revision, Map<String, String> workers, ControlledFlow flow) {

    static ControlledWorkers of(VersionedRules versionedRules) {
        RuleSet rules = versionedRules.getRules();
        Map<String, String> workers = new TreeMap<>();
        for (Flag flag : rules.listFlags()) {
            FlagName name = flag.parseName();
            DecisionReason reason = name.controlsJobs()
                    ? rules.getWorkerRules(name.subject()).findConstantFlagResult()
                    : DecisionReason.RUN;
            if (reason != DecisionReason.RUN) {
                workers.put(name.subject(), reason == DecisionReason.DEFERRED_BY_FLAG ? "defer" : "ask");
            }
        }
        Flow flow = rules.getFlowRules().getSource();
        for (Limit limit : flow.limits()) {
            if (limit.boundsConsumers()) {
                workers.putIfAbsent(limit.worker(), "limit");
            }
        }
        return new ControlledWorkers(versionedRules.getRevisionText(), workers, ControlledFlow.of(flow));
    }
}
