package dev.sluice.control.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.control.common.RateFormat;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Rate;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitPatchTest {
    private static final Instant NOW = Instant.ofEpochSecond(1000);

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "50/s; 50/s",
                "50 / Sec; 50/s",
                "1,000 per minute; 1,000/min",
                "30/m; 30/min",
                "5 jobs an hour; 5/h",
                "5/10s; 5/10 s"
            })
    void parsesRateVariants(String input, String expected) {
        assertThat(RateFormat.formatRate(RateFormat.parseRate("The rate", input)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"50", "0/s", "0.5/s", "1,5/s", "-1/s", "5/x", "5/0s", "5/ms", "2000000/s"})
    void rejectsAmbiguousRate(String input) {
        assertThatThrownBy(() -> RateFormat.parseRate("The rate", input)).isInstanceOf(RequestRejectedException.class);
    }

    @Test
    void keepsOmittedFieldsAndRemovesFieldSetToOff() {
        Limit rate = new LimitPatch("5/s", null, null, null, null, "Tenant").applyTo(Limit.none("W"));
        Limit both = new LimitPatch(null, "3", null, null, null, null).applyTo(rate);

        assertThat(both).isEqualTo(new Limit("W", Rate.perSecond(5), 3, null, null, null, "tenant", false));
        assertThat(new LimitPatch(null, "Off", null, null, null, null).applyTo(both))
                .isEqualTo(rate);
        assertThat(new LimitPatch("off", null, null, null, null, null).applyTo(rate))
                .isNull();
    }

    @Test
    void closesBreakerOnlyWhenPatchSetsIt() {
        Limit open = new Limit("W", null, null, null, null, 50.0, null, true);

        assertThat(new LimitPatch("5/s", null, null, null, null, null)
                        .applyTo(open)
                        .breakerOpen())
                .isTrue();
        assertThat(new LimitPatch(null, null, null, null, "50%", null)
                        .applyTo(open)
                        .breakerOpen())
                .isFalse();
        assertThatThrownBy(() -> new LimitPatch(null, null, null, null, "0.5", null).applyTo(open))
                .hasMessageContaining("give 50%");
    }

    @Property(seed = "6", tries = 200)
    void expiryRestoresValueBeforeFirstTimedChange(@ForAll("generateQueueSequences") List<String> timedChanges) {
        ExpiringValue<RouteState.RouteTarget> timed =
                ExpiringValue.<RouteState.RouteTarget>ofAbsent().withValueAndExpiry(createTarget("original"), null);
        for (String queue : timedChanges) {
            timed = timed.withValueAndExpiry(queue.isEmpty() ? null : createTarget(queue), NOW.plusSeconds(60));
        }
        RouteState state = new RouteState("*", timed);

        assertThat(state.applyExpiry(NOW)).isEqualTo(state);
        assertThat(state.applyExpiry(NOW.plusSeconds(60)))
                .isEqualTo(new RouteState("*", new ExpiringValue<>(createTarget("original"), null, null)));
    }

    @Provide
    Arbitrary<List<String>> generateQueueSequences() {
        return Arbitraries.of("a", "b", "").list().ofMaxSize(5);
    }

    private static RouteState.RouteTarget createTarget(String queue) {
        return new RouteState.RouteTarget(queue, 1);
    }
}
