package dev.sluice.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteSelectorTest {
    private static final Map<String, String> ATTRIBUTES = Map.of("urgency", "high", "tags", "mail, slow");

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "*; true",
                "worker_name=Mail; true",
                "Worker = Sms , Mail; true",
                "name=default&urgency=high; true",
                "urgency!=high,low; false",
                "tenant=acme; false",
                "tenant!=acme; true",
                "tags=slow,big; true",
                "tags!=slow; false",
                "urgency=high|worker=Sms&queue=other; true",
                "worker=Sms&queue=other|urgency=low; false"
            })
    void matchesAsGitLabsSelectorsDo(String text, boolean matches) {
        assertThat(RouteSelector.parse(text).matches("Mail", "default", ATTRIBUTES))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "a=b&&c=d; single & or |",
                "a==b; cannot contain =",
                "(a=b|c=d)&e=f; parentheses",
                "a=b c=d; joined by & or |",
                "a=; empty",
                "a=Mail*; cannot contain",
                "*|a=b; cannot be combined",
                "MailJob; attribute=value"
            })
    void describesSyntaxError(String text, String cause) {
        assertThatThrownBy(() -> RouteSelector.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    @Property(seed = "6", tries = 300)
    void ignoresWhitespaceAndRoundTripsCanonicalForm(@ForAll("selectors") RouteSelector selector) {
        String spaced = selector.toString().replaceAll("(!=|[=&|,])", " $1 ");
        assertThat(RouteSelector.parse(selector.toString())).isEqualTo(selector);
        assertThat(RouteSelector.parse(spaced)).isEqualTo(selector);
    }

    @Provide
    Arbitrary<RouteSelector> selectors() {
        return Combinators.combine(
                        Arbitraries.of("worker_name", "queue", "tenant", "feature_category"),
                        Arbitraries.of(true, false),
                        Arbitraries.of("a", "B::C", "acme/shop", "x y")
                                .list()
                                .uniqueElements()
                                .ofMinSize(1)
                                .ofMaxSize(3))
                .as(RouteSelector.SelectorTerm::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(RouteSelector::new);
    }
}
