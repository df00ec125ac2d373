package dev.sluice.control.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.DiversionState.DiversionPolicy;
import dev.sluice.control.model.DiversionState.DivertedTenant;
import dev.sluice.control.model.LimitState.StoredLimit;
import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Rate;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlowStateExpiryTest {
    private static final Instant EXPIRY = Instant.ofEpochSecond(3600);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void expiryPreservesBreakerState(boolean open) {
        Limit before = new Limit("W", null, null, null, null, 50.0, null, !open);
        Limit expiring = new Limit("W", Rate.perSecond(5), null, null, null, 50.0, null, open);
        LimitState state =
                new LimitState("W", createExpiringValue(new StoredLimit(expiring, 0), new StoredLimit(before, 0)));

        assertThat(getValueAfterExpiry(state).limit()).isEqualTo(before.withBreakerOpen(open));
        assertThat(ControlDescriber.describeAfterExpiry(state))
                .isEqualTo(ControlDescriber.describeEffect(state.applyExpiry(EXPIRY)));
    }

    @Test
    void expiredBreakerIsNotOpen() {
        StoredLimit before = new StoredLimit(new Limit("W", null, 5, null, null, null, null, false), 0);
        StoredLimit expiring = new StoredLimit(new Limit("W", null, 5, null, null, 50.0, null, true), 0);

        assertThat(getValueAfterExpiry(new LimitState("W", createExpiringValue(expiring, before))))
                .isEqualTo(before);
    }

    @Test
    void backlogCounterResetsOnlyIfMaxBacklogWasUnset() {
        StoredLimit before = new StoredLimit(new Limit("W", null, null, null, 100L, null, null, false), 7);
        StoredLimit expiring = new StoredLimit(new Limit("W", null, 5, null, 100L, null, null, false), 7);

        assertThat(getValueAfterExpiry(new LimitState("W", createExpiringValue(expiring, before))))
                .isEqualTo(before);
        assertThat(getValueAfterExpiry(new LimitState("W", createExpiringValue(null, before)))
                        .countedSinceMillis())
                .isEqualTo(EXPIRY.toEpochMilli());
    }

    @Test
    void expiryPreservesDivertedTenants() {
        DiversionPolicy before = new DiversionPolicy("tenant", 1000, "aside", createDivertedTenants("ended"));
        DiversionPolicy expiring = new DiversionPolicy("tenant", 10, "aside", createDivertedTenants("live"));

        assertThat(getValueAfterExpiry(new DiversionState("q", createExpiringValue(expiring, before))))
                .isEqualTo(before.withDivertedTenants(createDivertedTenants("live")));
        assertThat(getValueAfterExpiry(new DiversionState("q", createExpiringValue(null, before))))
                .isEqualTo(before.withDivertedTenants(List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            rate=50/s, rate=off for=1h, concurrency=5;                    concurrency=5;   rate=50/s concurrency=5
            rate=5/s for=1h, concurrency=5;                               rate=5/s concurrency=5;   concurrency=5
            rate=5/s for=1h, per=tenant;                                  rate=5/s per=tenant;   rate=off
            rate=50/s, rate=5/s for=1h, rate=9/s;                         rate=9/s;   rate=9/s
            rate=50/s, rate=5/s for=1h, concurrency=5 for=1h;             rate=5/s concurrency=5;   rate=50/s
            rate=50/s concurrency=5, rate=50/s for=1h;                    rate=50/s concurrency=5;   concurrency=5
            rate=5/s concurrency=5 per=user, rate=5/s per=user for=1h;    rate=5/s concurrency=5 per=user;   concurrency=5 per=user
            concurrency=5, rate=off for=1h;                               concurrency=5;   concurrency=5
            rate=50/s, rate=50/s for=1h;                                  rate=50/s;   rate=off
            """)
    void patchAndItsExpiryChangeOnlySpecifiedFields(
            String patches, String expectedBeforeExpiry, String expectedAfterExpiry) {
        LimitState state = applyPatches(patches);

        assertThat(ControlDescriber.describeEffect(state))
                .isEqualTo(ControlDescriber.describeEffect(applyPatches(expectedBeforeExpiry)));
        FlowState<StoredLimit> remaining = state.applyExpiry(EXPIRY);
        assertThat(remaining == null ? ExpiringValue.ofAbsent() : remaining.timed())
                .isEqualTo(applyPatches(expectedAfterExpiry).timed());
    }

    @Test
    void expiryIsRemovedOnceEveryFieldIsPermanent() {
        assertThat(applyPatches("rate=5/s concurrency=5 for=1h, rate=5/s").findNextExpiry())
                .isEqualTo(EXPIRY);
        assertThat(applyPatches("rate=5/s concurrency=5 for=1h, rate=5/s, concurrency=5")
                        .findNextExpiry())
                .isNull();
    }

    private static LimitState applyPatches(String patches) {
        LimitState state = new LimitState("W", ExpiringValue.ofAbsent());
        for (String patchText : patches.split(", ", -1)) {
            Map<String, String> fields = new HashMap<>();
            for (String option : patchText.split(" ", -1)) {
                String[] pair = option.split("=", 2);
                fields.put(pair[0], pair[1]);
            }
            LimitPatch patch =
                    new LimitPatch(fields.get("rate"), fields.get("concurrency"), null, null, null, fields.get("per"));
            state = state.withExpiringValue(
                    state.applyPatch(patch, Instant.EPOCH, fields.containsKey("for") ? EXPIRY : null));
        }
        return state;
    }

    private static List<DivertedTenant> createDivertedTenants(String tenant) {
        return List.of(new DivertedTenant(new Diversion("q", "tenant", tenant, "aside", false, null), 0, false));
    }

    private static <T> ExpiringValue<T> createExpiringValue(T value, T restores) {
        return new ExpiringValue<>(value, EXPIRY.toEpochMilli(), restores);
    }

    private static <T> T getValueAfterExpiry(FlowState<T> state) {
        return FlowStateIndex.requireValue(state.applyExpiry(EXPIRY));
    }
}
