package dev.sluice.control.diagnosis;

import static dev.sluice.control.diagnosis.QuantityFormatter.formatPercent;
import static dev.sluice.control.diagnosis.QuantityFormatter.formatRate;
import static dev.sluice.control.diagnosis.QuantityFormatter.formatTimestamp;
import static dev.sluice.control.diagnosis.QuantityFormatter.truncateName;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.history.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts the {@link QueueAnalysis} of one queue to the {@link Diagnosis} that the API returns. */
record DiagnosisFormatter(String environment, String queue, QueueAnalysis analysis) {
    private static final int MAX_LISTED_CONTROLS = 3;
    private static final String HEALTHY = "is healthy";
    private static final String INCONCLUSIVE = "cannot be diagnosed: there is not enough data";

    /** The fields of a diagnosis that identify its cause. */
    private record Attribution(
            Cause cause,
            List<Cause> contributing,
            @Nullable Long onsetSecond,
            @Nullable String worker,
            @Nullable Tenant tenant) {
        static Attribution of(Cause cause) {
            return new Attribution(cause, List.of(), null, null, null);
        }
    }

    Diagnosis formatDiagnosis() {
        return switch (analysis.assessment()) {
            case Assessment.LowLatency _ -> formatHealthy();
            case Assessment.NearBaseline(double baselineMillis) ->
                formatHealthy("That is normal for this queue: its baseline is "
                        + DurationFormat.formatMillis(baselineMillis) + ".");
            case Assessment.NormalVariation _ ->
                formatHealthy("That is within its normal variation, and no rate has changed persistently.");
            case Assessment.InsufficientData reason -> formatInconclusive(describeMissingData(reason));
            case Assessment.UnknownQueue(List<String> knownNames) ->
                formatInconclusive("No queue of that name has been reported or sampled."
                        + TextUtils.formatSuggestion(queue, knownNames));
            case Assessment.UnreportedIncident unreported -> formatUnreported(unreported);
            case Assessment.NoConsumer _ -> formatNoConsumer();
            case Assessment.Hold hold -> formatHold(hold);
            case Assessment.Incident incident -> formatIncident(incident);
        };
    }

    private Diagnosis formatHealthy(String... evidence) {
        return buildDiagnosis(Attribution.of(Cause.HEALTHY), "", DiagnosisText.of(HEALTHY, evidence));
    }

    private Diagnosis formatInconclusive(String evidence) {
        return buildDiagnosis(Attribution.of(Cause.NOT_ENOUGH_DATA), "", DiagnosisText.of(INCONCLUSIVE, evidence));
    }

    private Diagnosis formatUnreported(Assessment.UnreportedIncident unreported) {
        List<String> evidence = new ArrayList<>(List.of(describeOnset(unreported.incident())));
        unreported.shares().parts().stream()
                .findFirst()
                .ifPresent(worker -> evidence.add("%s of its newest jobs are %s."
                        .formatted(formatPercent(worker.share()), truncateName(worker.name()))));
        unreported.shares().tenants().stream()
                .findFirst()
                .ifPresent(tenant -> evidence.add("%s are for %s=%s."
                        .formatted(formatPercent(tenant.share()), tenant.attribute(), tenant.value())));
        return buildDiagnosis(
                new Attribution(
                        Cause.NOT_ENOUGH_DATA, List.of(), unreported.incident().getOnsetSecond(), null, null),
                "",
                new DiagnosisText(
                        INCONCLUSIVE,
                        evidence,
                        "No process reports on it, so its rates and durations are unknown: add the gem to its processes. Until then, inspect its jobs.",
                        "queue show " + TextUtils.quoteArgument(queue)));
    }

    private Diagnosis formatNoConsumer() {
        return buildDiagnosis(
                Attribution.of(Cause.FEWER_WORKERS),
                "is behind: ",
                FindingFormatter.formatNoConsumer(
                        "Jobs are waiting, and no process has reported that it consumes the queue."));
    }

    private Diagnosis formatHold(Assessment.Hold hold) {
        String worker = hold instanceof Assessment.WorkerHold ? hold.control().subject() : null;
        return buildDiagnosis(
                new Attribution(Cause.CONTROL, List.of(), hold.control().changedAtSecond(), worker, null),
                "is held: ",
                ControlImpactFormatter.formatHold(hold, queue));
    }

    private Diagnosis formatIncident(Assessment.Incident incident) {
        List<DiagnosisText> texts = incident.findings().stream()
                .map(finding -> FindingFormatter.formatFinding(finding, queue))
                .toList();
        List<String> evidence = new ArrayList<>(List.of(describeOnset(incident.incident())));
        if (incident.rates() != null) {
            evidence.add(describeRates(incident.rates()));
        }
        texts.forEach(text -> evidence.addAll(text.evidence()));
        if (incident.hold() != null) {
            evidence.add(ControlImpactFormatter.formatActiveControl(incident.hold()));
        }
        if (!incident.changes().isEmpty()) {
            List<String> citations = incident.changes().stream()
                    .map(ControlImpactFormatter::formatCitation)
                    .toList();
            evidence.add("Changed just before: " + TextUtils.joinTruncated(citations, MAX_LISTED_CONTROLS, "; ") + ".");
        }
        DiagnosisText combined = new DiagnosisText(
                texts.stream().map(DiagnosisText::claim).collect(Collectors.joining("; also, ")),
                evidence,
                texts.getFirst().advice(),
                texts.getFirst().command());
        Finding primary = incident.findings().getFirst();
        return buildDiagnosis(
                new Attribution(
                        primary.getCause(),
                        incident.findings().stream()
                                .skip(1)
                                .map(Finding::getCause)
                                .toList(),
                        incident.incident().getOnsetSecond(),
                        primary.worker(),
                        primary.tenant()),
                "is behind: ",
                switch (incident.mitigation()) {
                    case NONE -> combined;
                    case HELD ->
                        combined.withAdvice(
                                "A control already holds these jobs. Remove it once the cause is fixed.", null);
                    case DIVERTED -> combined.withAdvice("That tenant is already diverted.", null);
                });
    }

    private Diagnosis buildDiagnosis(Attribution attribution, String claimPrefix, DiagnosisText text) {
        CurrentQueueState state = analysis.state();
        Set<String> evidence = new LinkedHashSet<>();
        if (state != null) {
            evidence.add(describeState(state));
        }
        evidence.addAll(text.evidence());
        analysis.routing().stream()
                .limit(MAX_LISTED_CONTROLS)
                .map(ControlImpactFormatter::formatActiveControl)
                .forEach(evidence::add);
        if (state != null && attribution.cause() != Cause.HEALTHY && isBacklogged(state)) {
            evidence.add(describeDrainTime(state));
        }
        return new Diagnosis(
                environment,
                queue,
                attribution.cause(),
                attribution.contributing(),
                "The queue %s in %s %s%s.".formatted(queue, environment, claimPrefix, text.claim()),
                attribution.onsetSecond() == null ? null : Instant.ofEpochSecond(attribution.onsetSecond()),
                attribution.worker(),
                attribution.tenant(),
                state,
                List.copyOf(evidence),
                text.advice(),
                text.command());
    }

    private boolean isBacklogged(CurrentQueueState state) {
        return state.latencyMillis() >= LatencyIncident.MIN_LATENCY_MILLIS
                || analysis.assessment() instanceof Assessment.Incident
                || analysis.assessment() instanceof Assessment.NoConsumer;
    }

    private static String describeMissingData(Assessment.InsufficientData reason) {
        return switch (reason) {
            case TOO_FEW_REPORTS -> "A diagnosis requires at least 30 s of reports.";
            case NO_BASELINE -> "Latency has been high since the queue's history began, so there is no baseline.";
            case ONSET_TOO_RECENT -> "Latency has only just risen. Try again in 10 s.";
            case NO_ACTIVITY -> "No job has started in the last 30 s, and nothing reports the queue's size.";
        };
    }

    private static String describeState(CurrentQueueState state) {
        return "Latency is %s and %s%s."
                .formatted(
                        DurationFormat.formatMillis(state.latencyMillis()),
                        state.latencyTrend().getLabel(),
                        state.backlog() == null
                                ? ""
                                : ", with " + NumberFormats.formatCount(state.backlog(), "job") + " waiting");
    }

    private static String describeDrainTime(CurrentQueueState state) {
        if (state.drainSeconds() != null) {
            return "At current rates it drains in about "
                    + DurationFormat.format(Duration.ofSeconds(state.drainSeconds())) + ".";
        }
        if (state.backlogChangePerSecond() != null && state.backlogChangePerSecond() > 0) {
            return "At current rates it never drains: it grows by " + formatRate(state.backlogChangePerSecond()) + ".";
        }
        return state.backlog() == null && state.latencyTrend() == CurrentQueueState.Trend.RISING
                ? "The drain time is unknown: latency is still rising, and nothing reports the queue's size."
                : "At current rates it does not drain.";
    }

    private static String describeOnset(LatencyIncident incident) {
        return "It began to rise at %s, from a baseline of %s."
                .formatted(
                        formatTimestamp(incident.getOnsetSecond()),
                        DurationFormat.formatMillis(incident.baselineMillis()));
    }

    private static String describeRates(Assessment.RateComparison rates) {
        String arrivals = describeRateChange(rates.baselineRate(), rates.arrivalRate());
        if (rates.lowerBound()) {
            arrivals = rates.arrivalRate() > 1.25 * rates.baselineRate()
                    ? arrivals + " or more"
                    : "shows no increase, as estimated from latency alone";
        }
        return "The enqueue rate %s. Throughput %s."
                .formatted(arrivals, describeRateChange(rates.baselineRate(), rates.throughput()));
    }

    private static String describeRateChange(double previous, double current) {
        return Math.abs(current - previous) <= previous / 8
                ? "stayed at about " + formatRate(current)
                : "%s from %s to %s"
                        .formatted(current > previous ? "rose" : "fell", formatRate(previous), formatRate(current));
    }
}
