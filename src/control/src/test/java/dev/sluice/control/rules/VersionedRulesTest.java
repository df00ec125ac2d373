package dev.sluice.control.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ExpiringValue;
import dev.sluice.control.model.Revision;
import dev.sluice.control.model.RouteState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VersionedRulesTest {
    private final List<String> revisions = new ArrayList<>();

    @Test
    void retainsLatest64SmallDeltas() {
        VersionedRules rules = changeFirstRouteRepeatedly(1, 65);

        assertThat(rules.getDeltasSince(revisions.get(0))).isEmpty();
        assertThat(rules.getDeltasSince(revisions.get(1))).hasSize(64);
    }

    @Test
    void retainsFewerDeltasWhenEachReordersAllRoutes() {
        VersionedRules rules = changeFirstRouteRepeatedly(1_000, 4);

        assertThat(rules.getDeltasSince(revisions.get(0))).isEmpty();
        assertThat(rules.getDeltasSince(revisions.get(3))).hasSize(1);
    }

    private VersionedRules changeFirstRouteRepeatedly(int routeCount, int changeCount) {
        VersionedRules rules = VersionedRules.of(
                "production",
                Revision.INITIAL,
                IntStream.range(0, routeCount)
                        .mapToObj(n -> createRouteEdit(n, "bulk"))
                        .toList());
        for (int i = 0; i < changeCount; i++) {
            revisions.add(rules.getRevisionText());
            rules = rules.applyEdits(
                    rules.getRevision().createNext(Instant.EPOCH), List.of(createRouteEdit(0, "bulk" + i)));
        }
        return rules;
    }

    private static ControlEdit createRouteEdit(int position, String queue) {
        RouteState route = new RouteState(
                "tenant=" + "x".repeat(900) + position,
                new ExpiringValue<>(new RouteState.RouteTarget(queue, position), null, null));
        return new ControlEdit(route.toControlKey(), null, route);
    }
}
