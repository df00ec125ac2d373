package dev.sluice.control.diagnosis;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.sluice.control.history.DerivedBucket;
import dev.sluice.control.history.JobShares;
import dev.sluice.control.history.QueueHistory;
import dev.sluice.control.history.Resolution;
import dev.sluice.control.history.SeriesKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs one diagnosis of one queue: finds the onset of the latency rise, compares the arrival rate and the throughput
 * with their baselines, and identifies the worker or tenant responsible.
 */
final class QueueDiagnoser {

    private static final Duration RECENT_WINDOW = Duration.ofMinutes(5);
    private static final int MIN_BUCKET_COUNT = 3;
    private static final int HOLD_BUCKET_COUNT = 3;

    /** A baseline latency above this may itself be an incident that began before the first loaded bucket. */
    private static final double MAX_TRUSTED_BASELINE_MILLIS = 60_000;

    /** The minimum weights (logarithms of the load factor) of the primary cause and of a contributing cause. */
    private static final double MIN_PRIMARY_WEIGHT = Math.log(1.1);

    private static final double MIN_CONTRIBUTING_WEIGHT = Math.log(1.25);

    private final QueueHistory queueHistory;
    private final ControlImpactAnalyzer controlAnalyzer;
    private final List<DerivedBucket> recent;
    private final Optional<Assessment.Hold> hold;

    QueueDiagnoser(String queue, QueueHistory queueHistory, ControlImpactSource controls) {
        this.queueHistory = queueHistory;
        controlAnalyzer = new ControlImpactAnalyzer(controls, queue, controls.findRouting());
        List<DerivedBucket> buckets = queueHistory.loadBuckets(Resolution.FINE, RECENT_WINDOW);
        // The duration of a stall can only be derived from buckets that include its start.
        boolean stalled = !buckets.isEmpty()
                && buckets.getLast().metrics().engine() == null
                && buckets.getLast().getCounters().countDequeued() == 0
                && !Objects.equals(buckets.getLast().backlog(), 0L);
        recent = stalled
                ? queueHistory.loadBuckets(Resolution.FINE, Resolution.FINE.getRetention(SeriesKey.Kind.QUEUE))
                : buckets;
        hold = controlAnalyzer.findHold(
                BucketWindow.of(queueHistory, Resolution.FINE, getLastBuckets(HOLD_BUCKET_COUNT)));
    }

    QueueAnalysis analyzeQueue() {
        Assessment assessment = assessLatency();
        List<DerivedBucket> stateBuckets = switch (assessment) {
            case Assessment.InsufficientData reason when reason == Assessment.InsufficientData.NO_ACTIVITY -> List.of();
            case Assessment.Incident incident -> getBucketsSinceOnset(incident.incident());
            default -> recent;
        };
        return new QueueAnalysis(
                assessment,
                stateBuckets.isEmpty() ? null : CurrentQueueState.of(stateBuckets),
                controlAnalyzer.routing());
    }

    private Assessment assessLatency() {
        if (recent.size() < MIN_BUCKET_COUNT) {
            return preferHold(Assessment.InsufficientData.TOO_FEW_REPORTS);
        }
        ToDoubleFunction<DerivedBucket> latency =
                isBacklogBypassed() ? QueueDiagnoser::estimateWaitMillis : QueueDiagnoser::getLatencyMillis;
        double currentMillis = getCurrentLatencyMillis(latency);
        if (currentMillis < LatencyIncident.MIN_LATENCY_MILLIS) {
            boolean noActivity = recent.getLast().backlog() == null
                    && DerivedBucket.sumCounters(getLastBuckets(MIN_BUCKET_COUNT))
                                    .countDequeued()
                            == 0;
            return preferHold(noActivity ? Assessment.InsufficientData.NO_ACTIVITY : new Assessment.LowLatency());
        }
        for (Resolution resolution : Resolution.values()) {
            List<DerivedBucket> buckets =
                    queueHistory.loadBuckets(resolution, resolution.getRetention(SeriesKey.Kind.QUEUE));
            if (buckets.size() < MIN_BUCKET_COUNT) {
                break;
            }
            double baselineMillis = LatencyIncident.computeBaselineMillis(buckets, latency);
            if (currentMillis >= LatencyIncident.computeThresholdMillis(baselineMillis)) {
                LatencyIncident incident = LatencyIncident.findCurrent(buckets, latency, baselineMillis);
                if (incident.hasBaseline()
                        && (baselineMillis < MAX_TRUSTED_BASELINE_MILLIS || coversEntireHistory(buckets, resolution))) {
                    return assessIncident(incident, resolution);
                }
            } else if (baselineMillis < MAX_TRUSTED_BASELINE_MILLIS
                    || (resolution == Resolution.COARSE && buckets.size() >= 48)) {
                return preferHold(preferNoConsumer(new Assessment.NearBaseline(baselineMillis)));
            }
            if (coversEntireHistory(buckets, resolution)) {
                break;
            }
        }
        return preferHold(preferNoConsumer(Assessment.InsufficientData.NO_BASELINE));
    }

    private Assessment assessIncident(LatencyIncident incident, Resolution resolution) {
        if (incident.rise().size() < 2 && resolution == Resolution.FINE) {
            return preferHold(Assessment.InsufficientData.ONSET_TOO_RECENT);
        }
        BaselineComparison comparison = new BaselineComparison(queueHistory, resolution, incident);
        boolean reported = incident.last().reported();
        List<Finding> findings = findSignificantCauses(comparison, reported);
        if (hold.isPresent() && isCausedByHold(hold.get().control(), incident, findings)) {
            return hold.get();
        }
        if (isRecurringPattern(incident, findings)
                || (findings.isEmpty() && reported && isRandomFluctuation(comparison))) {
            return preferHold(new Assessment.NormalVariation());
        }
        BucketWindow after = comparison.after;
        if (findings.isEmpty() && !reported) {
            return preferNoConsumer(new Assessment.UnreportedIncident(
                    incident, JobShares.of(after.breakdown(), after.counters(), after.seconds())));
        }
        List<Finding> causes = findings.isEmpty()
                ? List.of(new Finding.AtCapacity())
                : findings.stream()
                        .map(finding -> controlAnalyzer.attributeToChange(finding, incident))
                        .toList();
        Assessment.RateComparison rates = new Assessment.RateComparison(
                comparison.rateBefore,
                comparison.rateAfter,
                comparison.isRateLowerBound(),
                after.counters().started() / after.seconds());
        return new Assessment.Incident(
                incident,
                reported ? rates : null,
                causes,
                hold.map(Assessment.Hold::control).orElse(null),
                controlAnalyzer.findMitigation(causes.getFirst(), hold.orElse(null)),
                causes.getFirst() instanceof Finding.SurgeAfterChange
                        ? List.of()
                        : controlAnalyzer.findChangesAtOnset(
                                incident, after.breakdown().getParts().keySet()));
    }

    /** Returns the findings that reach their minimum weight, in descending order of weight. */
    private List<Finding> findSignificantCauses(BaselineComparison comparison, boolean reported) {
        List<Finding> candidates = Stream.concat(
                        reported
                                ? new ArrivalRateAnalyzer(comparison, queueHistory).findCauses().stream()
                                : Stream.empty(),
                        new ThroughputAnalyzer(comparison).findCauses().stream())
                .sorted(Comparator.comparingDouble(finding -> -finding.weight()))
                .toList();
        return IntStream.range(0, candidates.size())
                .filter(i -> candidates.get(i).weight() >= (i == 0 ? MIN_PRIMARY_WEIGHT : MIN_CONTRIBUTING_WEIGHT))
                .mapToObj(candidates::get)
                .toList();
    }

    /** Returns the active hold if there is one, otherwise {@code fallback}. */
    private Assessment preferHold(Assessment fallback) {
        return hold.isPresent() ? hold.get() : fallback;
    }

    /** Returns {@code NoConsumer}, which needs no baseline, if no process consumes the queue; otherwise {@code fallback}. */
    private Assessment preferNoConsumer(Assessment fallback) {
        boolean consumed = getLastBuckets(MIN_BUCKET_COUNT).stream()
                .anyMatch(bucket ->
                        bucket.getProcessCount() > 0 || bucket.getCounters().countDequeued() > 0);
        return consumed ? fallback : new Assessment.NoConsumer();
    }

    /** Returns the recent buckets since the onset, because earlier ones would understate the backlog's growth rate. */
    private List<DerivedBucket> getBucketsSinceOnset(LatencyIncident incident) {
        List<DerivedBucket> buckets = recent.stream()
                .filter(bucket -> bucket.startSecond() >= incident.getOnsetSecond())
                .toList();
        return buckets.size() < 2 ? recent : buckets;
    }

    /**
     * Returns whether {@code hold} caused {@code incident}. A hold set after the onset is a response to the incident,
     * and one set long before the onset does not explain it. Threads that wait for a new limit's permits are
     * indistinguishable from hung threads.
     */
    private static boolean isCausedByHold(ControlImpact hold, LatencyIncident incident, List<Finding> findings) {
        boolean before = hold.changedAtSecond() <= ControlImpactAnalyzer.getFirstBucketEnd(incident);
        boolean justBefore = before
                && hold.changedAtSecond()
                        >= incident.getOnsetSecond() - ControlImpactAnalyzer.CORRELATION_WINDOW_SECONDS;
        return findings.isEmpty()
                || switch (hold.type()) {
                    case PAUSE -> before;
                    case BREAKER -> justBefore;
                    case LIMIT -> justBefore && findings.stream().noneMatch(Finding.Surge.class::isInstance);
                    default -> false;
                };
    }

    /** Returns whether the latency matches earlier peaks, such as those of a periodic batch that drains each time. */
    private boolean isRecurringPattern(LatencyIncident incident, List<Finding> findings) {
        List<Long> backlogs = getLastBuckets(4).stream()
                .flatMap(bucket -> Stream.ofNullable(bucket.backlog()))
                .toList();
        boolean growing =
                backlogs.size() == 4 && Comparators.isInStrictOrder(backlogs, Comparator.<Long>naturalOrder());
        return incident.peakMillis() <= 1.5 * incident.recurrentMillis()
                && (findings.isEmpty()
                        || (!growing
                                && findings.stream()
                                        .allMatch(finding -> finding instanceof Finding.Surge
                                                && !(finding instanceof Finding.NewWorker))));
    }

    /**
     * Returns whether the number of waiting jobs is within random fluctuation. The length of a busy queue fluctuates by
     * about the square root of the number of jobs processed.
     */
    private static boolean isRandomFluctuation(BaselineComparison comparison) {
        double jobs = comparison.after.counters().countDequeued();
        double waiting = comparison.incident.peakMillis()
                / 1_000
                * Math.max(comparison.rateBefore, jobs / comparison.after.seconds());
        return waiting < 6 * Math.sqrt(jobs + 1);
    }

    /**
     * Returns whether new jobs start ahead of old ones, in which case measured latency is low regardless of the
     * backlog.
     */
    private boolean isBacklogBypassed() {
        return getLastBuckets(MIN_BUCKET_COUNT).stream()
                .allMatch(bucket -> getLatencyMillis(bucket) < LatencyIncident.MIN_LATENCY_MILLIS
                        && requireNonNullElse(bucket.backlog(), 0L) >= 100
                        && estimateWaitMillis(bucket) >= MAX_TRUSTED_BASELINE_MILLIS);
    }

    /**
     * Returns the latency of the last bucket. Falls back to the previous bucket, because with long jobs the last bucket
     * may contain no job start.
     */
    private double getCurrentLatencyMillis(ToDoubleFunction<DerivedBucket> latency) {
        DerivedBucket now = recent.getLast();
        return now.latencyMillis() != null || now.backlog() != null
                ? latency.applyAsDouble(now)
                : latency.applyAsDouble(recent.get(recent.size() - 2)) - 1_000 * now.seconds();
    }

    private boolean coversEntireHistory(List<DerivedBucket> buckets, Resolution resolution) {
        return resolution == Resolution.COARSE
                || buckets.getFirst().startSecond()
                        <= queueHistory.getFirstSeenSecond() + resolution.getBucketSeconds();
    }

    private List<DerivedBucket> getLastBuckets(int count) {
        return recent.subList(Math.max(0, recent.size() - count), recent.size());
    }

    private static double getLatencyMillis(DerivedBucket bucket) {
        return requireNonNullElse(bucket.latencyMillis(), 0.0);
    }

    private static double estimateWaitMillis(DerivedBucket bucket) {
        return 1_000
                * bucket.seconds()
                * requireNonNullElse(bucket.backlog(), 0L)
                / Math.max(1, bucket.getCounters().countDequeued());
    }
}
