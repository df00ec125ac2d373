package dev.sluice.sdk;

import dev.sluice.core.Action;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import dev.sluice.core.RuleFreshness;
import dev.sluice.core.RuleSet;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.wire.WorkerCounts;
import dev.sluice.sdk.internal.DualClock;
import dev.sluice.sdk.internal.LimitClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * An in-memory replacement for the server in unit tests. Its client is a real {@link Sluice}, which adapters accept and
 * which uses the production decision code, with no network or disk access. Thread-safe; a change is active when its
 * call returns.
 *
 * <pre>{@code
 * TestSluice rules = new TestSluice().defer("com.acme.MailJob");
 * new Mailer(rules.client()).handle(job);
 * assertEquals(1, rules.counts("com.acme.MailJob").deferred());
 * }</pre>
 */
public final class TestSluice {
    private final AtomicBoolean closed = new AtomicBoolean();
    private final JobDecider decider = new JobDecider(
            Action.DEFER,
            new RuleFreshness() {
                @Override
                public boolean isConfirmed() {
                    return !closed.get();
                }

                @Override
                public long getServerTimeMillis() {
                    return System.currentTimeMillis();
                }
            },
            new LimitClient(DualClock.SYSTEM));
    private final QueueCounterRegistry queueCounters = new QueueCounterRegistry();
    private final QueueSubscriptions subscriptions = new QueueSubscriptions(queueCounters);
    private final Sluice client =
            new Sluice(decider, queueCounters, subscriptions, this::getStatus, () -> closed.set(true));
    private RuleSet rules = RuleSet.EMPTY;

    /** Starts with no flags: every job runs. */
    public TestSluice() {
        decider.applyRules(rules);
    }

    public Sluice client() {
        return client;
    }

    /** Equivalent to the command {@code jobs defer WORKER}. */
    public TestSluice defer(String worker) {
        return defer(worker, Map.of());
    }

    /** Defers the worker's jobs that match all attributes in {@code scope}. */
    public TestSluice defer(String worker, Map<String, String> scope) {
        return addGate(new FlagName(FlagKind.RUN, worker), new FlagGate(scope, FlagValue.FALSE, null));
    }

    /** Equivalent to the command {@code jobs drop WORKER}. */
    public TestSluice drop(String worker) {
        return drop(worker, Map.of());
    }

    /** Drops the worker's jobs that match all attributes in {@code scope}. */
    public TestSluice drop(String worker, Map<String, String> scope) {
        return addGate(new FlagName(FlagKind.DROP, worker), new FlagGate(scope, FlagValue.TRUE, null));
    }

    /** Equivalent to the command {@code jobs resume WORKER}. */
    public TestSluice resume(String worker) {
        return putFlags(
                Flag.ofAbsent(new FlagName(FlagKind.RUN, worker)), Flag.ofAbsent(new FlagName(FlagKind.DROP, worker)));
    }

    /** Sets {@code flag} to {@code enabled} for all actors. */
    public TestSluice set(String flag, boolean enabled) {
        return setPercentage(flag, FlagValue.of(enabled).percent());
    }

    /** Enables {@code flag} for {@code percent} of actors, from 0 to 100, and removes its overrides. */
    public TestSluice setPercentage(String flag, double percent) {
        return putFlags(new Flag(flag, List.of(new FlagGate(Map.of(), new FlagValue(percent, null), null)), false));
    }

    /**
     * Replaces the pauses, limits and routes. The client enforces each rate and concurrency limit locally, as the only
     * process in the fleet. It does not count backlogs or detect duplicates.
     */
    public synchronized TestSluice setFlow(Flow flow) {
        rules = rules.withChanges(flow);
        decider.applyRules(rules);
        subscriptions.applyRules(rules.getFlowRules());
        return this;
    }

    /** Returns the total counts of the worker's jobs. */
    public WorkerCounts counts(String worker) {
        return decider.getTotals(worker);
    }

    private synchronized TestSluice addGate(FlagName name, FlagGate gate) {
        Stream<FlagGate> others =
                rules.getFlag(name).gates().stream().filter(old -> !old.scope().equals(gate.scope()));
        return putFlags(
                new Flag(name.toString(), Stream.concat(others, Stream.of(gate)).toList(), false));
    }

    private synchronized TestSluice putFlags(Flag... flags) {
        rules = rules.withChanges(List.of(flags));
        decider.applyRules(rules);
        return this;
    }

    private Status getStatus() {
        return closed.get()
                ? new Status(Status.State.CLOSED, "test", false, "the client is closed")
                : new Status(Status.State.STREAMING, "test", true, null);
    }
}
