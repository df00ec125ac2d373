package dev.sluice.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RuleSetTest {
    private record FixedFreshness(boolean isConfirmed, long nowMillis) implements RuleFreshness {
        @Override
        public long getServerTimeMillis() {
            return nowMillis;
        }
    }

    private static final RuleFreshness FRESH = new FixedFreshness(true, 1000);
    private static final Flag HOLD = createFlag("run_jobs_W", createBaseGate(FlagValue.FALSE));
    private static final Flag DROP = createFlag("drop_jobs_W", createBaseGate(FlagValue.TRUE));

    @Test
    void dropTakesPrecedenceOverHoldUntilItIsRemoved() {
        RuleSet both = createRuleSet(HOLD, DROP);

        assertThat(decideJob(both, "1", FRESH)).isEqualTo(DecisionReason.DROPPED_BY_FLAG);
        assertThat(decideJob(both.withChanges(List.of(createFlag("drop_jobs_W"))), "1", FRESH))
                .isEqualTo(DecisionReason.DEFERRED_BY_FLAG);
        assertThat(both.getWorkerRules("w").decideJob("1", null, Map.of(), FRESH))
                .isEqualTo(DecisionReason.RUN);
    }

    @Test
    void aliasResolvesToCanonicalFlag() {
        RuleSet rules = createRuleSet(createFlag("run_sidekiq_jobs_W", createBaseGate(FlagValue.FALSE)));

        assertThat(rules.listFlags()).containsExactly(HOLD);
        assertThat(rules.isEnabled("run_sidekiq_jobs_W", "a", Map.of(), FRESH)).isFalse();
        assertThat(rules.isEnabled("run_sidekiq_jobs_X", "a", Map.of(), FRESH)).isTrue();
        assertThat(rules.isEnabled("anything_else", "a", Map.of(), FRESH)).isFalse();
    }

    @Test
    void staleOrSuspendedDropDefers() {
        assertThat(decideJob(createRuleSet(DROP), "1", new FixedFreshness(false, 0)))
                .isEqualTo(DecisionReason.DROP_UNCONFIRMED);
        assertThat(decideJob(createRuleSet(new Flag(DROP.name(), DROP.gates(), true)), "1", FRESH))
                .isEqualTo(DecisionReason.DROP_UNCONFIRMED);
    }

    @Test
    void dropExpiresLocallyButHoldDoesNot() {
        Expiry expiry = new Expiry(2000, null);
        RuleSet rules = createRuleSet(
                createFlag("drop_jobs_W", new FlagGate(Map.of(), FlagValue.TRUE, expiry)),
                createFlag("run_jobs_W", new FlagGate(Map.of(), FlagValue.FALSE, expiry)));

        assertThat(decideJob(rules, "1", new FixedFreshness(true, 1999))).isEqualTo(DecisionReason.DROPPED_BY_FLAG);
        assertThat(decideJob(rules, "1", new FixedFreshness(true, 2000))).isEqualTo(DecisionReason.DEFERRED_BY_FLAG);
    }

    @Test
    void runPercentageIsRandomForEachExecution() {
        RuleSet rules = createRuleSet(createFlag("run_jobs_W", createBaseGate(new FlagValue(10, null))));

        assertThat(IntStream.range(0, 100_000).filter(_ -> decideJob(rules, "1", FRESH) == DecisionReason.RUN))
                .hasSizeBetween(9_000, 11_000);
    }

    @Test
    void dropPercentageHashesJobIdAndSkipsJobsWithoutId() {
        RuleSet rules = createRuleSet(createFlag("drop_jobs_W", createBaseGate(new FlagValue(50, null))));

        for (int id = 0; id < 200; id++) {
            boolean included = new ActorHash("drop_jobs_W").includesActor("job" + id, 50);
            assertThat(decideJob(rules, "job" + id, FRESH))
                    .isEqualTo(included ? DecisionReason.DROPPED_BY_FLAG : DecisionReason.RUN);
            assertThat(decideJob(rules, null, FRESH)).isEqualTo(DecisionReason.RUN);
        }
    }

    @Test
    void stickyPercentageGivesOneResultPerTenant() {
        WorkerRules rules = createRuleSet(createFlag("run_jobs_W", createBaseGate(new FlagValue(50, "tenant"))))
                .getWorkerRules("W");

        for (int job = 0; job < 200; job++) {
            String tenant = "t" + job % 20;
            assertThat(rules.decideJob("job" + job, null, Map.of("tenant", tenant), FRESH) == DecisionReason.RUN)
                    .isEqualTo(new ActorHash("run_jobs_W").includesActor(tenant, 50));
        }
    }

    @Test
    void matchesQueueAsAttribute() {
        WorkerRules rules = createRuleSet(
                        createFlag("run_jobs_W", new FlagGate(Map.of("queue", "mail"), FlagValue.FALSE, null)))
                .getWorkerRules("W");

        assertThat(rules.decideJob("1", "mail", Map.of(), FRESH)).isEqualTo(DecisionReason.DEFERRED_BY_FLAG);
        assertThat(rules.decideJob("1", "default", Map.of(), FRESH)).isEqualTo(DecisionReason.RUN);
    }

    @Test
    void defaultQueueAppliesToJobsButNotToPlainFlags() {
        Map<String, String> scope = Map.of("queue", "default");
        RuleSet rules = createRuleSet(
                createFlag("run_jobs_W", new FlagGate(scope, FlagValue.FALSE, null)),
                createFlag("plain", new FlagGate(scope, FlagValue.TRUE, null)));

        assertThat(decideJob(rules, "1", FRESH)).isEqualTo(DecisionReason.DEFERRED_BY_FLAG);
        assertThat(rules.isEnabled("plain", "a", Map.of(), FRESH)).isFalse();
    }

    @Test
    void resultIsConstantOnlyWithoutOverridePercentageOrExpiry() {
        FlagGate scoped = new FlagGate(Map.of("tenant", "a"), FlagValue.TRUE, null);
        FlagGate expiringGate = new FlagGate(Map.of(), FlagValue.FALSE, new Expiry(2000, FlagValue.TRUE));

        assertThat(findConstantResult()).isEqualTo(DecisionReason.RUN);
        assertThat(findConstantResult(HOLD)).isEqualTo(DecisionReason.DEFERRED_BY_FLAG);
        assertThat(findConstantResult(HOLD, createFlag("drop_jobs_W", createBaseGate(FlagValue.FALSE))))
                .isEqualTo(DecisionReason.DEFERRED_BY_FLAG);
        assertThat(findConstantResult(HOLD, DROP)).isNull();
        assertThat(findConstantResult(createFlag("drop_jobs_W", scoped))).isNull();
        assertThat(findConstantResult(createFlag("drop_jobs_W", expiringGate))).isNull();
        assertThat(findConstantResult(createFlag("run_jobs_W", createBaseGate(FlagValue.FALSE), scoped)))
                .isNull();
        assertThat(findConstantResult(createFlag("run_jobs_W", createBaseGate(new FlagValue(10, null)))))
                .isNull();
    }

    @Property(seed = "1")
    void overridesTakePrecedenceOverBaseAndFalseOverTrue(
            @ForAll("overrides") List<FlagGate> overrides, @ForAll("terms") Map<String, String> job) {
        List<FlagGate> matching = overrides.stream()
                .filter(gate -> job.entrySet().containsAll(gate.scope().entrySet()))
                .toList();
        boolean allTrue = matching.stream().allMatch(gate -> gate.value().enablesAll());
        RuleSet rules = createRuleSet(new Flag("run_jobs_W", overrides, false), new Flag("plain", overrides, false));

        assertThat(rules.getWorkerRules("W").decideJob("1", null, job, FRESH) == DecisionReason.RUN)
                .isEqualTo(allTrue);
        assertThat(rules.isEnabled("plain", "a", job, FRESH)).isEqualTo(allTrue && !matching.isEmpty());
    }

    @Provide
    Arbitrary<List<FlagGate>> overrides() {
        return Combinators.combine(terms(), Arbitraries.of(FlagValue.TRUE, FlagValue.FALSE))
                .as((scope, value) -> new FlagGate(scope, value, null))
                .list()
                .ofMaxSize(6)
                .uniqueElements(FlagGate::scope);
    }

    @Provide
    Arbitrary<Map<String, String>> terms() {
        return Arbitraries.maps(Arbitraries.of("user", "project", "tenant"), Arbitraries.of("a", "b"))
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    private static DecisionReason decideJob(RuleSet rules, String jobId, RuleFreshness freshness) {
        return rules.getWorkerRules("W").decideJob(jobId, null, Map.of(), freshness);
    }

    private static DecisionReason findConstantResult(Flag... flags) {
        return createRuleSet(flags).getWorkerRules("W").findConstantResult();
    }

    private static RuleSet createRuleSet(Flag... flags) {
        return RuleSet.EMPTY.withChanges(List.of(flags));
    }

    private static Flag createFlag(String name, FlagGate... gates) {
        return new Flag(name, List.of(gates), false);
    }

    private static FlagGate createBaseGate(FlagValue value) {
        return new FlagGate(Map.of(), value, null);
    }
}
