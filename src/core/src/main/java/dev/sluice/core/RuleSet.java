package dev.sluice.core;

import dev.sluice.core.flow.CompiledFlowRules;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Limit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All rules of one environment at one revision. Immutable and thread-safe. */
public final class RuleSet {
    public static final RuleSet EMPTY = new RuleSet(new HashMap<>(), new HashMap<>(), CompiledFlowRules.NONE);

    private final Map<String, CompiledFlag> flags;
    private final Map<String, WorkerRules> workers;

    private final CompiledFlowRules flow;

    /** The rules for a worker that has no flag and no limit. */
    private final WorkerRules defaultRules;

    private RuleSet(Map<String, CompiledFlag> flags, Map<String, WorkerRules> workers, CompiledFlowRules flow) {
        this.flow = flow;
        this.defaultRules = new WorkerRules(null, null, flow, null);
        this.flags = flags;
        this.workers = workers;
    }

    /** Returns a copy with the {@code changed} flags replaced. A flag with no gates is removed. */
    public RuleSet withChanges(List<Flag> changed) {
        if (changed.isEmpty()) {
            return this;
        }
        RuleSet next = new RuleSet(new HashMap<>(flags), new HashMap<>(workers), flow);
        changed.forEach(next::putFlag);
        return next;
    }

    /** Returns a copy with the pauses, limits, routes and diversions of {@code changed}. */
    public RuleSet withChanges(Flow changed) {
        RuleSet next = new RuleSet(flags, new HashMap<>(), new CompiledFlowRules(changed));
        workers.keySet().forEach(next::compileWorkerRules);
        changed.limits().forEach(limit -> next.compileWorkerRules(limit.worker()));
        return next;
    }

    public CompiledFlowRules getFlowRules() {
        return flow;
    }

    public WorkerRules getWorkerRules(String worker) {
        return workers.getOrDefault(worker, defaultRules);
    }

    /** Returns whether {@code flag} is on for {@code actor}. Accepts the canonical name of a job flag or its alias. */
    public boolean isEnabled(
            String flag, @Nullable String actor, Map<String, String> attributes, RuleFreshness freshness) {
        CompiledFlag compiledFlag = flags.get(flag);
        if (compiledFlag == null) {
            FlagKind kind = FlagKind.of(flag);
            compiledFlag = flag.startsWith(kind.getPrefix())
                    ? null
                    : flags.get(FlagName.of(flag).toString());
            if (compiledFlag == null) {
                return kind.getDefaultValue().enablesAll();
            }
        }
        return compiledFlag.isOnForActor(actor, attributes, freshness) && compiledFlag.isEnforceable(freshness);
    }

    public Flag getFlag(FlagName name) {
        CompiledFlag compiledFlag = flags.get(name.toString());
        return compiledFlag == null ? Flag.ofAbsent(name) : compiledFlag.getSource();
    }

    /** Returns the number of flags. */
    public int countFlags() {
        return flags.size();
    }

    /** Returns all flags, sorted by name. */
    public List<Flag> listFlags() {
        return streamFlags().sorted(Comparator.comparing(Flag::name)).toList();
    }

    public Stream<Flag> streamFlags() {
        return flags.values().stream().map(CompiledFlag::getSource);
    }

    private void putFlag(Flag flag) {
        if (flag.gates().isEmpty()) {
            flags.remove(flag.name());
        } else {
            flags.put(flag.name(), new CompiledFlag(flag));
        }
        FlagName name = flag.parseName();
        if (name.controlsJobs()) {
            compileWorkerRules(name.subject());
        }
    }

    private void compileWorkerRules(String worker) {
        CompiledFlag drop = flags.get(FlagKind.DROP.getPrefix() + worker);
        CompiledFlag run = flags.get(FlagKind.RUN.getPrefix() + worker);
        Limit limit = flow.findLimit(worker);
        if (drop == null && run == null && limit == null) {
            workers.remove(worker);
        } else {
            workers.put(worker, new WorkerRules(drop, run, flow, limit));
        }
    }
}
