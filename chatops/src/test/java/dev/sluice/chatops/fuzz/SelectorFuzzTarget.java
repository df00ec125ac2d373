package dev.sluice.chatops.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.model.JobScope;
import dev.sluice.core.flow.RouteSelector;
import java.util.List;
import java.util.Map;

/** Asserts that any text is either rejected or is a selector that round-trips through its canonical form. */
public final class SelectorFuzzTarget {
    private SelectorFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        RouteSelector selector;
        try {
            selector = RouteSelector.parse(new String(input, UTF_8), JobScope::parseAttribute);
        } catch (IllegalArgumentException exception) {
            assertThat(exception).isExactlyInstanceOf(IllegalArgumentException.class);
            return;
        } catch (RequestRejectedException exception) {
            CommandFuzzTarget.assertInvalidInput(exception);
            return;
        }
        // An unparsable stored selector would prevent every replica and process from loading its rules.
        assertThat(RouteSelector.parse(selector.toString())).isEqualTo(selector);
        assertThat(RouteSelector.parse(selector.toString(), JobScope::parseAttribute))
                .isEqualTo(selector);
        selector.alternatives().stream()
                .filter(terms -> terms.size() == 1)
                .map(terms -> terms.get(0))
                .forEach(term -> term.values().forEach(value -> {
                    RouteSelector singleTermSelector = new RouteSelector(List.of(List.of(term)));
                    assertThat(singleTermSelector.matches(value, value, Map.of(term.attribute(), value)))
                            .isNotEqualTo(term.negated());
                }));
    }
}
