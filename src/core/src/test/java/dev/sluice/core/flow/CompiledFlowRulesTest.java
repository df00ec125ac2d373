package dev.sluice.core.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.DecisionReason;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagValue;
import dev.sluice.core.RuleFreshness;
import dev.sluice.core.RuleSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompiledFlowRulesTest {
    private static final Map<String, String> ACME = Map.of("tenant", "acme");
    private static final RuleFreshness FRESH = new RuleFreshness() {
        @Override
        public boolean isConfirmed() {
            return true;
        }

        @Override
        public long getServerTimeMillis() {
            return 0;
        }
    };

    @Test
    void precedenceIsDropThenHoldThenPause() {
        RuleSet paused = RuleSet.EMPTY.withChanges(new Flow(List.of("default"), List.of(), List.of(), List.of()));
        RuleSet held = paused.withChanges(List.of(createFlag("run_jobs_W", false)));
        RuleSet dropped = held.withChanges(List.of(createFlag("drop_jobs_W", true)));

        assertThat(Stream.of(paused, held, dropped, dropped.withChanges(Flow.NONE))
                        .map(rules -> rules.getWorkerRules("W").decideJob("1", null, Map.of(), FRESH)))
                .containsExactly(
                        DecisionReason.DEFERRED_BY_PAUSE,
                        DecisionReason.DEFERRED_BY_FLAG,
                        DecisionReason.DROPPED_BY_FLAG,
                        DecisionReason.DROPPED_BY_FLAG);
        assertThat(paused.getWorkerRules("W").decideJob("1", "other", Map.of(), FRESH))
                .isEqualTo(DecisionReason.RUN);
    }

    @Test
    void limitAppliesOnlyToItsWorker() {
        Limit limit = new Limit("W", Rate.perSecond(5), null, null, null, null, "tenant", false);
        RuleSet rules = RuleSet.EMPTY.withChanges(new Flow(List.of(), List.of(limit), List.of(), List.of()));

        assertThat(rules.getWorkerRules("Other").findConstantResult()).isEqualTo(DecisionReason.RUN);
        assertThat(rules.getWorkerRules("W").findConstantResult()).isNull();
        assertThat(rules.getFlowRules().listQuotas("W", null, ACME))
                .containsExactly(new Quota("limit:W", "acme", limit.rate(), null, true));
    }

    @Test
    void jobWithoutQueueCountsAgainstDefaultQueueLimit() {
        Limit perQueue = new Limit("W", null, null, null, 10L, null, "queue", false);
        String admittedTo = CompiledFlowRules.NONE.resolveQueue("W", null, Map.of());

        assertThat(perQueue.valueOf(null, Map.of())).isEqualTo(perQueue.valueOf(admittedTo, Map.of()));
    }

    @Test
    void appliesFirstMatchingRouteThenDiversion() {
        CompiledFlowRules rules = new CompiledFlowRules(new Flow(
                List.of(),
                List.of(),
                List.of(new Route("worker_name=W", "bulk"), new Route("queue!=orders.fifo", "rest")),
                List.of(
                        new Diversion("bulk", "tenant", "acme", "aside", false, null),
                        new Diversion("orders.fifo", "tenant", "acme", "aside.fifo", true, null))));

        assertThat(rules.resolveQueue("W", null, Map.of())).isEqualTo("bulk");
        assertThat(rules.resolveQueue("W", null, ACME)).isEqualTo("aside");
        assertThat(rules.resolveQueue("X", null, ACME)).isEqualTo("rest");
        assertThat(rules.resolveQueue("X", "orders.fifo", ACME)).isEqualTo("orders.fifo");
    }

    @Test
    void ignoresDiversionCycleButAppliesChain() {
        CompiledFlowRules rules = new CompiledFlowRules(new Flow(
                List.of(),
                List.of(),
                List.of(),
                List.of(
                        new Diversion("a", "tenant", "acme", "b", false, null),
                        new Diversion("b", "tenant", "acme", "c", false, null),
                        new Diversion("c", "tenant", "acme", "d", false, null),
                        new Diversion("c", "user", "ann", "a", false, null),
                        new Diversion("b", "user", "ann", "c", false, null),
                        new Diversion("a", "user", "ann", "b", false, null))));

        assertThat(rules.resolveQueue("W", "a", ACME)).isEqualTo("b");
        assertThat(rules.resolveQueue("W", "a", Map.of("user", "ann"))).isEqualTo("a");
        assertThat(rules.findDiversion("c", Map.of("user", "ann"))).isNull();
    }

    private static Flag createFlag(String name, boolean on) {
        return new Flag(name, List.of(new FlagGate(Map.of(), FlagValue.of(on), null)), false);
    }
}
