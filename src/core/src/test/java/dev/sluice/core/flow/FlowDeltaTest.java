package dev.sluice.core.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FlowDeltaTest {
    @Property(seed = "8470", tries = 300)
    void deltaTransformsAnyFlowIntoAnyOther(@ForAll("flows") Flow before, @ForAll("flows") Flow after) {
        Flow actual = FlowDelta.computeDelta(before, after).applyTo(before);

        assertThat(actual.routes()).isEqualTo(after.routes());
        assertThat(actual.pausedQueues()).containsExactlyInAnyOrderElementsOf(after.pausedQueues());
        assertThat(actual.limits()).containsExactlyInAnyOrderElementsOf(after.limits());
        assertThat(actual.diversions()).containsExactlyInAnyOrderElementsOf(after.diversions());
    }

    @Example
    void deltaContainsOnlyChangedRules() {
        List<String> names = IntStream.range(0, 100).mapToObj(n -> "w" + n).toList();
        List<String> fewer = names.subList(0, 99);
        List<String> last = List.of("w99");

        assertThat(FlowDelta.computeDelta(
                        createFlow(fewer, fewer, fewer, fewer), createFlow(names, names, names, names)))
                .isEqualTo(new FlowDelta(Flow.NONE, createFlow(last, last, last, last)));
    }

    @Example
    void deletingFirstRouteDoesNotResendOtherRoutes() {
        List<String> none = List.of();

        assertThat(FlowDelta.computeDelta(
                        createFlow(none, none, List.of("a", "b", "c"), none),
                        createFlow(none, none, List.of("b", "c"), none)))
                .isEqualTo(new FlowDelta(createFlow(none, none, List.of("a"), none), Flow.NONE));
    }

    @Provide
    Arbitrary<Flow> flows() {
        Arbitrary<List<String>> names =
                Arbitraries.of("a", "b", "c", "d").list().uniqueElements().ofMaxSize(4);
        return Combinators.combine(names, names, names, names).as(FlowDeltaTest::createFlow);
    }

    private static Flow createFlow(
            List<String> paused, List<String> limited, List<String> routed, List<String> diverted) {
        return new Flow(
                paused,
                limited.stream().map(Limit::none).toList(),
                routed.stream().map(name -> new Route("tenant=" + name, "bulk")).toList(),
                diverted.stream()
                        .map(name -> new Diversion("mail", "tenant", name, "mail_diverted", false, null))
                        .toList());
    }
}
