package dev.sluice.control.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertNameResolverTest {
    private static final Set<String> KINDS = Set.of("queue-size", "queue-latency", "dead-set");
    private static final List<String> FIRING = List.of("queue-size:mailers", "queue-latency:mailers", "queue-size:a:b");

    @ParameterizedTest
    @ValueSource(strings = {"queue-size:mailers", " Queue_Size: mailers ", "queue–size:Mailers", "queue size:mailers"})
    void ignoresCaseWhitespaceAndDashStyle(String input) {
        assertThat(resolveName(input)).containsExactly("queue-size:mailers");
    }

    @Test
    void resolvesQueueNameToItsAlertsAndKindToItself() {
        assertThat(resolveName("mailers")).containsExactly("queue-latency:mailers", "queue-size:mailers");
        assertThat(resolveName("a:b")).containsExactly("queue-size:a:b");
        assertThat(resolveName("Dead-Set")).containsExactly("dead-set");
        assertThat(resolveName("queue-size:Backfill")).containsExactly("queue-size:Backfill");
    }

    @Test
    void rejectsMalformedNamesInsteadOfMatchingMore() {
        assertThatThrownBy(() -> resolveName("queue-sise:mailers"))
                .hasMessageContaining("Did you mean queue-size:mailers?");
        assertThatThrownBy(() -> resolveName("queue-size:")).hasMessageContaining("after the colon");
        assertThatThrownBy(() -> resolveName(" ")).hasMessageContaining("empty");
    }

    private static List<String> resolveName(String input) {
        return AlertNameResolver.resolveNames(input, KINDS, FIRING);
    }
}
