package dev.sluice.control.diagnosis;

import static dev.sluice.control.diagnosis.QuantityFormatter.formatPercent;
import static dev.sluice.control.diagnosis.QuantityFormatter.formatRate;
import static dev.sluice.control.diagnosis.QuantityFormatter.formatTimestamp;
import static dev.sluice.control.diagnosis.QuantityFormatter.truncateName;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.history.Tenant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a {@link Finding} as a claim, evidence, advice and a suggested command. */
final class FindingFormatter {
    private FindingFormatter() {}

    static DiagnosisText formatFinding(Finding finding, String queue) {
        return switch (finding) {
            case Finding.WorkerSurge surge -> formatWorkerSurge(surge);
            case Finding.TenantSurge surge -> formatTenantSurge(surge, queue);
            case Finding.NewWorker surge -> formatNewWorker(surge);
            case Finding.BroadSurge _ ->
                DiagnosisText.of("a surge of jobs from no single worker or tenant")
                        .withAdvice("Add processes, or find out what changed upstream.", null);
            case Finding.RetryStorm storm -> formatRetryStorm(storm, queue);
            case Finding.SlowerJobs slower ->
                DiagnosisText.of(
                                "its jobs have become slower",
                                "Jobs take %s, up from %s, and no single worker dominates the increase."
                                        .formatted(
                                                DurationFormat.formatMillis(slower.meanMillis()),
                                                DurationFormat.formatMillis(slower.baselineMillis())))
                        .withAdvice("Check what the workers share, such as a database or their hosts.", null);
            case Finding.SlowerWorker slower -> formatSlowerWorker(slower);
            case Finding.HungJobs hung -> formatHungJobs(hung);
            case Finding.FewerProcesses fewer -> formatFewerProcesses(fewer);
            case Finding.FewerThreads fewer ->
                suggestMoreProcesses(DiagnosisText.of(
                        "fewer threads run its jobs",
                        "The number of processes is unchanged, but they run %s of its jobs concurrently, down from %s. Another queue may be using their threads."
                                .formatted(
                                        NumberFormats.formatApproximate(fewer.concurrency()),
                                        NumberFormats.formatApproximate(fewer.baselineConcurrency()))));
            case Finding.SurgeAfterChange(ControlImpact change, Finding.Surge surge) ->
                formatSurgeAfterChange(change, formatFinding(surge, queue));
            case Finding.AtCapacity _ ->
                DiagnosisText.of("it is at capacity, and nothing changed abruptly")
                        .withAdvice("Add processes.", null);
        };
    }

    static DiagnosisText formatNoConsumer(String evidence) {
        return suggestMoreProcesses(DiagnosisText.of("no process consumes it", evidence));
    }

    private static DiagnosisText formatWorkerSurge(Finding.WorkerSurge surge) {
        String name = truncateName(surge.worker());
        double rate = surge.suggestedRate();
        String limit = rate >= 5 ? Math.round(rate) + "/s" : Math.max(1, Math.round(60 * rate)) + "/m";
        return DiagnosisText.of("a surge of " + name + " jobs", formatIncrease(name, surge.increase()))
                .withAdvice(
                        "Limit it to a rate that leaves capacity for the other workers.",
                        "limit set %s --rate %s".formatted(TextUtils.quoteArgument(surge.worker()), limit));
    }

    private static DiagnosisText formatTenantSurge(Finding.TenantSurge surge, String queue) {
        Tenant tenant = surge.tenant();
        String worker = surge.worker();
        DiagnosisText text = DiagnosisText.of(
                "a surge of %s from %s".formatted(formatJobs(worker), tenant),
                formatIncrease(tenant.toString(), surge.increase()));
        // A scope option is a comma-separated list, so it cannot express a value that contains a comma.
        return worker == null || tenant.value().contains(",")
                ? text.withAdvice(
                        "Divert that tenant's new jobs to a separate queue.",
                        "divert set %s --by %s".formatted(TextUtils.quoteArgument(queue), tenant.attribute()))
                : text.withAdvice(
                        "Defer that tenant's jobs, so that the other jobs can run.",
                        "%s --%s %s"
                                .formatted(
                                        formatDeferCommand(worker),
                                        tenant.attribute(),
                                        TextUtils.quoteArgument(tenant.value())));
    }

    private static DiagnosisText formatNewWorker(Finding.NewWorker surge) {
        String name = truncateName(surge.worker());
        return DiagnosisText.of(
                        "a new worker, " + name + ", has appeared",
                        "%s was first observed at %s. It adds %s of %s each, and uses %s of the execution time."
                                .formatted(
                                        name,
                                        formatTimestamp(surge.firstSeenSecond()),
                                        formatRate(surge.rate()),
                                        DurationFormat.formatMillis(surge.meanMillis()),
                                        formatPercent(surge.timeShare())))
                .withAdvice("Defer it until it has its own queue or capacity.", formatDeferCommand(surge.worker()));
    }

    private static DiagnosisText formatRetryStorm(Finding.RetryStorm storm, String queue) {
        String worker = storm.worker();
        String jobs = formatJobs(worker);
        DiagnosisText text = DiagnosisText.of(
                jobs + " are failing and being retried",
                "%s of %s fail, up from %s. The failure rate rose by %s, and the enqueue rate by %s."
                        .formatted(
                                formatPercent(storm.failureRatio()),
                                jobs,
                                formatPercent(storm.baselineFailureRatio()),
                                formatRate(storm.failureRateIncrease()),
                                formatRate(storm.arrivalRateIncrease())));
        return worker == null
                ? text.withAdvice(
                        "Several workers are failing, so check their shared dependencies. A pause preserves their retries.",
                        "queue pause " + TextUtils.quoteArgument(queue))
                : text.withAdvice(
                        "Defer them until the error is fixed: a deferral consumes no retry.",
                        formatDeferCommand(worker));
    }

    private static DiagnosisText formatSlowerWorker(Finding.SlowerWorker slower) {
        String jobs = formatJobs(slower.worker());
        DiagnosisText text = DiagnosisText.of(
                jobs + " have become slower",
                "%s take %s, up from %s, and use %s of the execution time."
                        .formatted(
                                jobs,
                                DurationFormat.formatMillis(slower.meanMillis()),
                                DurationFormat.formatMillis(slower.baselineMillis()),
                                formatPercent(slower.timeShare())));
        return suggestConcurrencyLimit(text, slower.worker(), slower.baselineThreadCount());
    }

    private static DiagnosisText formatHungJobs(Finding.HungJobs hung) {
        String worker = hung.worker();
        DiagnosisText text = DiagnosisText.of(
                (worker == null ? "its jobs" : formatJobs(worker)) + " start and do not finish",
                "Finished jobs account for %s busy threads, down from %s, and the number of running jobs has not fallen."
                        .formatted(
                                NumberFormats.formatApproximate(hung.concurrency()),
                                NumberFormats.formatApproximate(hung.baselineConcurrency())));
        return worker == null
                ? text.withAdvice("Take a thread dump of a process, and check for a call without a timeout.", null)
                : suggestConcurrencyLimit(text, worker, hung.baselineThreadCount());
    }

    private static DiagnosisText formatFewerProcesses(Finding.FewerProcesses fewer) {
        String evidence = "The number of consuming processes fell from %d to %d."
                .formatted(Math.round(fewer.baselineCount()), Math.round(fewer.count()));
        return fewer.hasNoConsumer()
                ? formatNoConsumer(evidence)
                : suggestMoreProcesses(DiagnosisText.of("fewer processes consume it", evidence));
    }

    private static DiagnosisText formatSurgeAfterChange(ControlImpact change, DiagnosisText surge) {
        List<String> evidence = Stream.concat(
                        Stream.of("The surge follows " + ControlImpactFormatter.formatCitation(change) + "."),
                        surge.evidence().stream())
                .toList();
        return switch (change.type()) {
            case ROUTE ->
                new DiagnosisText(
                        "a route change sends it more jobs",
                        evidence,
                        "Undo the change, or add processes for this queue.",
                        "undo " + change.changeId());
            case DIVERSION ->
                new DiagnosisText(
                        "it receives the jobs that are diverted from " + truncateName(change.subject()),
                        evidence,
                        "They delay no other tenant here. Add processes for this queue if they are urgent.",
                        null);
            case JOB_FLAG, DROP, PAUSE, LIMIT, BREAKER, OTHER ->
                new DiagnosisText(
                        "deferred jobs have been released",
                        evidence,
                        "The backlog clears once they have all run. " + surge.advice(),
                        surge.command());
        };
    }

    private static DiagnosisText suggestConcurrencyLimit(DiagnosisText text, String worker, long threadCount) {
        return text.withAdvice(
                "Limit it to its previous number of threads, to free threads for the other workers.",
                "limit set %s --concurrency %d".formatted(TextUtils.quoteArgument(worker), threadCount));
    }

    private static DiagnosisText suggestMoreProcesses(DiagnosisText text) {
        return text.withAdvice("Check which processes remain, and start more.", "workers");
    }

    private static String formatIncrease(String name, Finding.RateIncrease increase) {
        return "%s rose from %s to %s, which is %s of the enqueued jobs."
                .formatted(
                        name,
                        formatRate(increase.previous()),
                        formatRate(increase.current()),
                        formatPercent(increase.share()));
    }

    private static String formatJobs(@Nullable String worker) {
        return worker == null ? "jobs" : truncateName(worker) + " jobs";
    }

    private static String formatDeferCommand(String worker) {
        return "jobs defer " + TextUtils.quoteArgument(worker);
    }
}
