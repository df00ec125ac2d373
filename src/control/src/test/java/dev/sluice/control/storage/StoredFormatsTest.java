package dev.sluice.control.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.ExpiringValue;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.model.LockState;
import dev.sluice.control.model.OutcomeCounts;
import dev.sluice.control.model.PauseState;
import dev.sluice.control.model.Ramp;
import dev.sluice.control.model.RampPlan;
import dev.sluice.control.model.RouteState;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobFilter;
import dev.sluice.control.queues.store.MatchStatistics;
import dev.sluice.control.queues.store.TopKCounter;
import dev.sluice.core.Expiry;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagValue;
import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Rate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins the JSON that users' databases contain. A later release may add fields, but must still parse it. */
class StoredFormatsTest {
    @Test
    void parsesFlagWithOverrideExpiryAndRamp() {
        FlagState state = StoredJson.deserialize("""
                {"flag": {"name": "run_jobs_W", "suspended": false, "gates": [
                   {"scope": {}, "value": {"percent": 12.5, "sticky": "tenant"}, "expiry": {"atMillis": 2000, "restores": {"percent": 0.0}}},
                   {"scope": {"project": "shop"}, "value": {"percent": 0.0}}]},
                 "ramp": {"plan": {"steps": [12.5, 100.0], "everyMillis": 60000, "maxErrorPercent": 5.0, "sticky": "tenant"},
                   "step": 0, "stepStartedMillis": 1000, "baseline": {"succeeded": 7, "failed": 1}, "stalled": true}}""", FlagState.class);

        assertThat(state.flag().gates())
                .containsExactly(
                        new FlagGate(Map.of(), new FlagValue(12.5, "tenant"), new Expiry(2000, FlagValue.FALSE)),
                        new FlagGate(Map.of("project", "shop"), FlagValue.FALSE, null));
        assertThat(state.ramp())
                .isEqualTo(new Ramp(
                        new RampPlan(List.of(12.5, 100.0), 60_000, 5.0, "tenant"),
                        0,
                        1000,
                        new OutcomeCounts(7, 1),
                        true));
    }

    @Test
    void parsesLock() {
        assertThat(StoredJson.deserialize("{\"reason\": \"freeze\", \"untilMillis\": 2000}", LockState.class))
                .isEqualTo(new LockState("freeze", 2000L));
    }

    @Test
    void parsesEachFlowControlKind() {
        PauseState pause = StoredJson.deserialize("""
                {"queue": "q", "timed": {"untilMillis": 2000, "restores": true}}""", PauseState.class);
        LimitState limit = StoredJson.deserialize("""
                {"worker": "W", "timed": {"value": {"countedSinceMillis": 7, "limit": {"worker": "W", "rate": {"jobs": 5, "perMillis": 1000},
                 "concurrency": 2, "enqueueRate": {"jobs": 9, "perMillis": 60000}, "maxBacklog": 100, "breakerPercent": 50.0,
                 "per": "tenant", "breakerOpen": true}}}}""", LimitState.class);
        RouteState route = StoredJson.deserialize("""
                {"selector": "*", "timed": {"value": {"queue": "q", "position": 3}}}""", RouteState.class);
        DiversionState divert = StoredJson.deserialize("""
                {"queue": "q", "timed": {"value": {"by": "tenant", "over": 10, "target": "t", "diverted": [{"sinceMillis": 4, "drained": true,
                 "diversion": {"queue": "q", "attribute": "tenant", "value": "a", "target": "t", "byConsumers": true}}]}}}""", DiversionState.class);

        assertThat(pause.timed()).isEqualTo(new ExpiringValue<>(null, 2000L, true));
        assertThat(limit.timed().value())
                .isEqualTo(new LimitState.StoredLimit(
                        new Limit("W", Rate.perSecond(5), 2, new Rate(9, 60_000), 100L, 50.0, "tenant", true), 7));
        assertThat(route.timed().value()).isEqualTo(new RouteState.RouteTarget("q", 3));
        assertThat(divert.timed().value())
                .isEqualTo(new DiversionState.DiversionPolicy(
                        "tenant",
                        10,
                        "t",
                        List.of(new DiversionState.DivertedTenant(
                                new Diversion("q", "tenant", "a", "t", true, null), 4, true))));
    }

    @Test
    void parsesArchiveOperationAndStatistics() {
        BulkOperation operation = StoredJson.deserialize("""
                {"verb": "move", "queue": "a", "target": "b", "includeScheduled": true, "limit": 9, "atMillis": 1000,
                 "filter": {"workers": ["W"], "classes": ["C"], "ids": ["1"], "olderThanMillis": 5, "scope": {"values": {"user": ["bob"]}}}}""", BulkOperation.class);
        MatchStatistics statistics = StoredJson.deserialize("""
                {"seen": 3, "matched": 2, "unreadable": 1, "workers": [{"name": "W", "jobs": 3}], "matchedWorkers": [{"name": "W", "jobs": 2}]}""", MatchStatistics.class);

        JobFilter filter = new JobFilter(
                List.of("W"), List.of("C"), List.of("1"), 5L, JobScope.ALL.withAttribute("user", List.of("bob")));
        assertThat(operation)
                .isEqualTo(new BulkOperation(BulkOperation.OperationType.MOVE, "a", "b", filter, true, 9, 1000));
        assertThat(statistics)
                .isEqualTo(new MatchStatistics(
                        3,
                        2,
                        1,
                        List.of(new TopKCounter.NameCount("W", 3)),
                        List.of(new TopKCounter.NameCount("W", 2))));
    }
}
