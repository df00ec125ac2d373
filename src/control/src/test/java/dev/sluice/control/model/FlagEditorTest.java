package dev.sluice.control.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.core.CompiledFlag;
import dev.sluice.core.DecisionReason;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import dev.sluice.core.RuleFreshness;
import dev.sluice.core.RuleSet;
import dev.sluice.core.WorkerRules;
import java.time.Instant;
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

class FlagEditorTest {
    private static final Map<String, String> BASE = Map.of();
    private static final Map<String, String> SHOP = Map.of("project", "shop");
    private static final Map<String, String> API = Map.of("project", "api");
    private static final Flag RUN = Flag.ofAbsent(FlagName.of("run_jobs_W"));
    private static final Flag DROP = Flag.ofAbsent(FlagName.of("drop_jobs_W"));
    private static final FlagValue TEN = new FlagValue(10, null);

    record EditStep(Map<String, String> scope, FlagValue value, Instant until) {}

    @Test
    void scopedChangeKeepsDefaultBase() {
        Flag flag = setValue(RUN, SHOP, FlagValue.FALSE, null);

        assertThat(evaluateFlag(flag, SHOP)).isEqualTo(FlagValue.FALSE);
        assertThat(evaluateFlag(flag, API)).isEqualTo(FlagValue.TRUE);
    }

    @Test
    void settingBaseKeepsFalseOverridesAndFalseBaseClearsTrueOverrides() {
        Flag flag = setValue(setValue(RUN, SHOP, FlagValue.FALSE, null), API, FlagValue.TRUE, null);

        assertThat(setValue(flag, BASE, TEN, null).listOverrides()).hasSize(2);
        assertThat(setValue(flag, BASE, FlagValue.FALSE, null).listOverrides())
                .containsExactly(new FlagGate(SHOP, FlagValue.FALSE, null));
    }

    @Test
    void expiryRestoresValueBeforeFirstTimedChange() {
        Flag flag = setValue(
                setValue(setValue(RUN, BASE, TEN, null), BASE, FlagValue.FALSE, toInstant(10)),
                BASE,
                FlagValue.TRUE,
                toInstant(20));

        assertThat(FlagEditor.applyExpiry(flag, toInstant(19)).resolveBaseValue())
                .isEqualTo(FlagValue.TRUE);
        assertThat(FlagEditor.applyExpiry(flag, toInstant(20))).isEqualTo(setValue(RUN, BASE, TEN, null));
    }

    @Test
    void expiryAddedToCurrentValueRemovesIt() {
        Flag current = setValue(RUN, BASE, FlagValue.FALSE, null);
        Flag timed = setValue(current, BASE, FlagValue.FALSE, toInstant(10));

        assertThat(FlagEditor.applyExpiry(timed, toInstant(10))).isEqualTo(RUN);
        assertThat(setValue(timed, BASE, FlagValue.FALSE, null)).isEqualTo(current);
    }

    @Test
    void baseAndOverridesExpireSeparately() {
        Flag flag = setValue(setValue(RUN, BASE, TEN, toInstant(10)), SHOP, FlagValue.FALSE, toInstant(20));

        assertThat(FlagEditor.applyExpiry(flag, toInstant(10)))
                .isEqualTo(setValue(RUN, SHOP, FlagValue.FALSE, toInstant(20)));
    }

    @Test
    void suspendedDropReactivatesOnlyWhenAllScopesAreSetAgain() {
        Flag all = new Flag(DROP.name(), List.of(new FlagGate(BASE, FlagValue.TRUE, null)), true);
        Flag shop = new Flag(DROP.name(), List.of(new FlagGate(SHOP, FlagValue.TRUE, null)), true);

        assertThat(setValue(all, SHOP, FlagValue.FALSE, null).suspended()).isTrue();
        assertThat(setValue(all, SHOP, FlagValue.TRUE, null).suspended()).isTrue();
        assertThat(setValue(shop, API, FlagValue.TRUE, null).suspended()).isTrue();
        assertThat(setValue(shop, BASE, TEN, null).suspended()).isTrue();
        assertThat(setValue(all, BASE, TEN, null).suspended()).isFalse();
        assertThat(setValue(shop, SHOP, FlagValue.TRUE, null).suspended()).isFalse();
        assertThat(setValue(shop, BASE, FlagValue.TRUE, null).suspended()).isFalse();
    }

    @Test
    void rejectsExpiryThatWouldStartDrop() {
        Flag dropping = setValue(DROP, BASE, FlagValue.TRUE, null);

        assertThatThrownBy(() -> setValue(dropping, BASE, FlagValue.FALSE, toInstant(10)))
                .hasMessageContaining("widen a drop");
        assertThatThrownBy(() -> setValue(dropping, SHOP, FlagValue.FALSE, toInstant(10)))
                .hasMessageContaining("widen a drop");
        assertThatThrownBy(() -> FlagEditor.resumeScopes(dropping, List.of(SHOP), toInstant(10)))
                .hasMessageContaining("widen a drop");
        assertThat(setValue(setValue(DROP, BASE, TEN, null), BASE, FlagValue.TRUE, toInstant(10))
                        .resolveBaseValue())
                .isEqualTo(FlagValue.TRUE);
    }

    @Test
    void resumingScopeRemovesOverrideOrExemptsItFromBase() {
        Flag scoped = setValue(setValue(RUN, SHOP, FlagValue.FALSE, null), API, FlagValue.FALSE, null);
        Flag exempted = FlagEditor.resumeScopes(setValue(RUN, BASE, FlagValue.FALSE, null), List.of(SHOP), null);

        assertThat(FlagEditor.resumeScopes(scoped, List.of(SHOP), null))
                .isEqualTo(setValue(RUN, API, FlagValue.FALSE, null));
        assertThat(evaluateFlag(exempted, SHOP)).isEqualTo(FlagValue.TRUE);
        assertThat(evaluateFlag(exempted, API)).isEqualTo(FlagValue.FALSE);
        assertThat(FlagEditor.resumeScopes(DROP, List.of(SHOP), null)).isEqualTo(DROP);
    }

    @Property(seed = "1", tries = 2000)
    void expiryNeverWidensDrop(@ForAll("generateEditSequences") List<EditStep> steps) {
        Flag flag = applySteps(DROP, steps);

        for (int second = 1; second <= 4; second++) {
            assertThat(listDroppedJobs(FlagEditor.applyExpiry(flag, toInstant(second - 1))))
                    .containsAll(listDroppedJobs(FlagEditor.applyExpiry(flag, toInstant(second))));
        }
    }

    @Property(seed = "1")
    void falseBaseDefersEveryJobUntilChanged(@ForAll("generateEditSequences") List<EditStep> steps) {
        Flag flag = setValue(applySteps(RUN, steps), BASE, FlagValue.FALSE, null);

        for (int second = 0; second <= 4; second++) {
            assertThat(evaluateFlag(FlagEditor.applyExpiry(flag, toInstant(second)), SHOP))
                    .isEqualTo(FlagValue.FALSE);
            assertThat(evaluateFlag(FlagEditor.applyExpiry(flag, toInstant(second)), API))
                    .isEqualTo(FlagValue.FALSE);
        }
    }

    @Property(seed = "1")
    void editIsIdempotentAndRoundTripsThroughJson(@ForAll("generateEditSequences") List<EditStep> steps) {
        Flag flag = applySteps(RUN, steps);
        FlagState state = new FlagState(flag);

        assertThat(applySteps(flag, steps.subList(steps.size() - 1, steps.size())))
                .isEqualTo(flag);
        assertThat(StoredJson.deserialize(StoredJson.serialize(state), FlagState.class))
                .isEqualTo(state);
    }

    @Provide
    Arbitrary<List<EditStep>> generateEditSequences() {
        return Combinators.combine(
                        Arbitraries.of(BASE, SHOP, API, Map.of("project", "shop", "tenant", "t1")),
                        Arbitraries.of(
                                FlagValue.TRUE,
                                FlagValue.FALSE,
                                TEN,
                                new FlagValue(50, null),
                                new FlagValue(30, "tenant")),
                        Arbitraries.integers()
                                .between(1, 4)
                                .map(FlagEditorTest::toInstant)
                                .injectNull(0.4))
                .as(EditStep::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(6);
    }

    private static Flag applySteps(Flag start, List<EditStep> steps) {
        Flag flag = start;
        for (EditStep step : steps) {
            try {
                flag = setValue(flag, step.scope(), step.value(), step.until());
            } catch (RequestRejectedException exception) {
                assertThat(exception).hasMessageMatching(".*(widen a drop|cannot have a scope).*");
            }
        }
        return flag;
    }

    private static List<Integer> listDroppedJobs(Flag flag) {
        record Fresh(boolean isConfirmed, long nowMillis) implements RuleFreshness {
            @Override
            public long getServerTimeMillis() {
                return nowMillis;
            }
        }
        WorkerRules rules = RuleSet.EMPTY.withChanges(List.of(flag)).getWorkerRules("W");
        return IntStream.range(0, 60)
                .filter(job -> rules.decideJob(
                                "j" + job,
                                null,
                                Map.of("project", List.of("shop", "api", "web").get(job % 3), "tenant", "t" + job % 10),
                                new Fresh(true, 0))
                        != DecisionReason.RUN)
                .boxed()
                .toList();
    }

    private static Flag setValue(Flag flag, Map<String, String> scope, FlagValue value, Instant until) {
        return FlagEditor.setValue(flag, List.of(scope), value, until);
    }

    private static FlagValue evaluateFlag(Flag flag, Map<String, String> attributes) {
        return new CompiledFlag(flag).resolveValue(attributes);
    }

    private static Instant toInstant(int second) {
        return Instant.ofEpochSecond(second);
    }
}
