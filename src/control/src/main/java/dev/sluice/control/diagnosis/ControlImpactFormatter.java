package dev.sluice.control.diagnosis;

import static dev.sluice.control.diagnosis.QuantityFormatter.formatPercent;
import static dev.sluice.control.diagnosis.QuantityFormatter.formatRate;
import static dev.sluice.control.diagnosis.QuantityFormatter.formatTimestamp;
import static dev.sluice.control.diagnosis.QuantityFormatter.truncateName;

import dev.sluice.control.common.TextUtils;
import java.util.List;

/** Formats the controls and changes that a diagnosis refers to. */
final class ControlImpactFormatter {
    private ControlImpactFormatter() {}

    /** Returns a phrase such as "deferring all MailJob jobs (change 12 by ada at 2027-01-04 10:02:11 UTC)". */
    static String formatCitation(ControlImpact control) {
        return "%s (change %d by %s at %s)"
                .formatted(
                        control.description(),
                        control.changeId(),
                        control.actorName(),
                        formatTimestamp(control.changedAtSecond()));
    }

    static String formatActiveControl(ControlImpact control) {
        return "Sluice is " + formatCitation(control) + ".";
    }

    static DiagnosisText formatHold(Assessment.Hold hold, String queue) {
        String citation = formatActiveControl(hold.control());
        return switch (hold) {
            case Assessment.QueuePause _ ->
                DiagnosisText.of("it is paused", citation)
                        .withAdvice(
                                "Resume it when the pause is no longer needed.",
                                "queue resume " + TextUtils.quoteArgument(queue));
            case Assessment.TenantHold(ControlImpact diversion, Assessment.HeldJobs jobs) ->
                DiagnosisText.of("a diversion holds the jobs of " + diversion.subject(), citation, formatHeldJobs(jobs))
                        .withAdvice("The diversion ends automatically when they have drained.", "divert list");
            case Assessment.WorkerHold(ControlImpact control, Assessment.HeldJobs jobs) ->
                formatWorkerHold(control, List.of(citation, formatHeldJobs(jobs)));
        };
    }

    private static DiagnosisText formatWorkerHold(ControlImpact control, List<String> evidence) {
        String jobs = truncateName(control.subject()) + " jobs";
        String worker = TextUtils.quoteArgument(control.subject());
        return switch (control.type()) {
            case LIMIT ->
                new DiagnosisText(
                        "a limit holds " + jobs,
                        evidence,
                        "Raise or delete the limit if it is too low.",
                        "limit delete " + worker);
            case BREAKER ->
                new DiagnosisText(
                        "an open breaker holds " + jobs,
                        evidence,
                        "Fix the cause of the failures. The breaker closes automatically when its probes succeed.",
                        null);
            case DROP ->
                new DiagnosisText(
                        "a flag drops " + jobs,
                        evidence,
                        "Resume them when the drop is no longer needed.",
                        "jobs resume " + worker);
            case JOB_FLAG ->
                new DiagnosisText(
                        "a flag holds " + jobs,
                        evidence,
                        "Resume them when the hold is no longer needed.",
                        "jobs resume " + worker);
            case PAUSE, ROUTE, DIVERSION, OTHER ->
                throw new IllegalArgumentException("A control of type " + control.type() + " cannot hold a worker.");
        };
    }

    private static String formatHeldJobs(Assessment.HeldJobs jobs) {
        return "It %s %s, which is %s of the dequeued jobs. %s"
                .formatted(
                        jobs.dropped() ? "drops" : "defers",
                        formatRate(jobs.perSecond()),
                        formatPercent(jobs.share()),
                        jobs.dropped()
                                ? "No copy is kept."
                                : "They wait outside the queue, so its latency excludes them.");
    }
}
