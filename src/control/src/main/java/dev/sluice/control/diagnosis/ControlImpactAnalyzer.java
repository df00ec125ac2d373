package dev.sluice.control.diagnosis;

import dev.sluice.control.history.JobCounters;
import dev.sluice.control.history.Tenant;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Determines how Sluice's controls affect a queue: active holds on its jobs, and changes that caused a surge. */
record ControlImpactAnalyzer(ControlImpactSource controls, String queue, List<ControlImpact> routing) {
    static final long CORRELATION_WINDOW_SECONDS = 60;

    /**
     * How long after a change a surge can be attributed to it. Deferred jobs become due within five minutes of a
     * resume, and the backlog takes additional time to grow.
     */
    private static final long RELEASE_WINDOW_SECONDS = Duration.ofMinutes(6).toSeconds();

    private static final long ROUTE_WINDOW_SECONDS = Duration.ofMinutes(2).toSeconds();
    private static final double MIN_HELD_SHARE = 0.1;

    /**
     * Returns the pause of the queue, or a control that deferred or dropped a significant share of the jobs in {@code
     * recent}.
     */
    Optional<Assessment.Hold> findHold(BucketWindow recent) {
        return controls.findPause()
                .<Assessment.Hold>map(Assessment.QueuePause::new)
                .or(() -> findWorkerHold(recent))
                .or(() -> findTenantHold(recent));
    }

    /** Returns whether {@code hold} or a diversion already applies to the jobs that {@code finding} identifies. */
    Assessment.Mitigation findMitigation(Finding finding, Assessment.@Nullable Hold hold) {
        Tenant tenant = finding.tenant();
        if (tenant != null
                && streamOutboundDiversions()
                        .anyMatch(diversion -> diversion.subject().equals(tenant.toString()))) {
            return Assessment.Mitigation.DIVERTED;
        }
        return hold != null
                        && (hold instanceof Assessment.QueuePause
                                || hold.control().subject().equals(finding.worker()))
                ? Assessment.Mitigation.HELD
                : Assessment.Mitigation.NONE;
    }

    /** Attributes a surge to a preceding resume, limit removal, route change or diversion. Returns other findings unchanged. */
    Finding attributeToChange(Finding finding, LatencyIncident incident) {
        if (!(finding instanceof Finding.Surge surge)) {
            return finding;
        }
        long onset = incident.getOnsetSecond();
        String worker = surge.worker();
        return controls.findChanges(onset - RELEASE_WINDOW_SECONDS, getFirstBucketEnd(incident)).stream()
                .filter(change -> switch (change.type()) {
                    case JOB_FLAG, DROP, LIMIT, BREAKER -> change.subject().equals(worker);
                    case PAUSE -> change.subject().equals(queue);
                    case ROUTE ->
                        change.changedAtSecond() >= onset - ROUTE_WINDOW_SECONDS
                                && (change.feedsQueue()
                                        || (worker != null && change.subject().contains(worker)));
                    case DIVERSION ->
                        change.feedsQueue()
                                && routing.stream()
                                        .anyMatch(active ->
                                                active.type() == ControlImpact.Type.DIVERSION && active.feedsQueue());
                    case OTHER -> false;
                })
                .findFirst()
                .<Finding>map(change -> new Finding.SurgeAfterChange(change, surge))
                .orElse(finding);
    }

    /** Returns the related changes near the onset. Plain feature flags are included, because any of them may enable new code. */
    List<ControlImpact> findChangesAtOnset(LatencyIncident incident, Set<String> workers) {
        return controls
                .findChanges(incident.getOnsetSecond() - CORRELATION_WINDOW_SECONDS, getFirstBucketEnd(incident))
                .stream()
                .filter(change -> switch (change.type()) {
                    case JOB_FLAG, DROP, LIMIT, BREAKER -> workers.contains(change.subject());
                    case PAUSE -> change.subject().equals(queue);
                    case DIVERSION -> change.subject().equals(queue) || change.feedsQueue();
                    case ROUTE, OTHER -> true;
                })
                .toList();
    }

    static long getFirstBucketEnd(LatencyIncident incident) {
        return incident.getOnsetSecond() + (long) incident.rise().getFirst().seconds();
    }

    private Optional<Assessment.Hold> findWorkerHold(BucketWindow recent) {
        return recent.breakdown().getParts().entrySet().stream()
                .filter(part -> hasSignificantHeldShare(part.getValue(), recent))
                .sorted(Comparator.comparingDouble(part -> -countDeferredOrDropped(part.getValue())))
                .<Assessment.Hold>flatMap(part -> controls.findHolds(part.getKey()).stream()
                        .sorted(Comparator.comparing(control ->
                                (control.type() == ControlImpact.Type.DROP) != isMostlyDropped(part.getValue())))
                        .map(control -> new Assessment.WorkerHold(control, measureHeldJobs(part.getValue(), recent))))
                .findFirst();
    }

    /** Returns a diversion that defers its tenant's jobs, which happens in a single-queue engine. */
    private Optional<Assessment.Hold> findTenantHold(BucketWindow recent) {
        return streamOutboundDiversions()
                .filter(_ -> hasSignificantHeldShare(recent.counters(), recent))
                .findFirst()
                .map(diversion -> new Assessment.TenantHold(diversion, measureHeldJobs(recent.counters(), recent)));
    }

    private Stream<ControlImpact> streamOutboundDiversions() {
        return routing.stream().filter(control -> !control.feedsQueue());
    }

    private static Assessment.HeldJobs measureHeldJobs(JobCounters counters, BucketWindow recent) {
        double jobCount = Math.max(counters.deferred(), counters.dropped());
        return new Assessment.HeldJobs(
                isMostlyDropped(counters),
                jobCount / recent.seconds(),
                jobCount / recent.counters().countDequeued());
    }

    private static boolean hasSignificantHeldShare(JobCounters counters, BucketWindow recent) {
        return countDeferredOrDropped(counters)
                >= Math.max(2, MIN_HELD_SHARE * recent.counters().countDequeued());
    }

    private static double countDeferredOrDropped(JobCounters counters) {
        return counters.deferred() + counters.dropped();
    }

    private static boolean isMostlyDropped(JobCounters counters) {
        return counters.dropped() > counters.deferred();
    }
}
