package dev.sluice.control.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.diagnosis.Diagnosis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Formats an {@link AlertCause} as lines of diagnosis and a suggested command. */
final class AlertCauseFormatter {
    private static final int MAX_LISTED_GROUPS = 3;
    private static final int MAX_LISTED_PROCESSES = 5;

    private AlertCauseFormatter() {}

    static AlertExplanation formatExplanation(AlertCause cause) {
        return switch (cause) {
            case AlertCause.None _ -> new AlertExplanation(List.of(), null);
            case AlertCause.DiagnosisFailure failure ->
                new AlertExplanation(
                        List.of("There is no diagnosis: "
                                + requireNonNullElse(
                                        failure.error(), "it failed, and the server's log has the cause.")),
                        null);
            case AlertCause.QueueDiagnosis queue -> formatQueueDiagnosis(queue);
            case AlertCause.DeadJobs dead -> formatDeadJobs(dead);
            case AlertCause.MemoryPressure memory -> formatMemoryPressure(memory);
            case AlertCause.StoreOutage(MonitoredStore store) -> formatStoreOutage(store);
            case AlertCause.DisconnectedProcesses disconnected -> formatDisconnectedProcesses(disconnected);
            case AlertCause.UnconsumedTarget(String queue, String target, String attribute) ->
                new AlertExplanation(
                        List.of(
                                "Start processes that consume %s, or choose another queue with divert set --to. Until then, a limit with --per %s throttles the tenant."
                                        .formatted(target, attribute)),
                        formatDiagnoseCommand(queue));
        };
    }

    private static AlertExplanation formatQueueDiagnosis(AlertCause.QueueDiagnosis cause) {
        Diagnosis diagnosis = cause.diagnosis();
        String diagnoseCommand = formatDiagnoseCommand(diagnosis.queue());
        List<String> lines = new ArrayList<>();
        if (!diagnosis.cause().isProblem()) {
            // A surge can breach the threshold before it appears in the history. The history includes it by the time an
            // operator runs diagnoseCommand.
            lines.add("The history shows no cause yet.");
            AlertCause.TopWorker top = cause.topWorker();
            if (top != null) {
                lines.add("Of its newest %s, %s has %d."
                        .formatted(NumberFormats.formatCount(top.sampleSize(), "job"), top.worker(), top.jobCount()));
            }
            return new AlertExplanation(lines, diagnoseCommand);
        }
        lines.add(diagnosis.summary());
        lines.addAll(diagnosis.evidence());
        Optional.ofNullable(diagnosis.advice()).ifPresent(lines::add);
        return new AlertExplanation(lines, requireNonNullElse(diagnosis.command(), diagnoseCommand));
    }

    /** Suggests {@code dead summary} rather than {@code dead clear}, because the dead jobs are needed for debugging. */
    private static AlertExplanation formatDeadJobs(AlertCause.DeadJobs cause) {
        List<String> lines = cause.groups().stream()
                .limit(MAX_LISTED_GROUPS)
                .map(group -> "%s of %s failed with %s, most recently at %s."
                        .formatted(
                                NumberFormats.formatCount(group.jobs(), "job"),
                                group.worker(),
                                group.error().isEmpty() ? "an unknown error" : group.error(),
                                DurationFormat.formatTimestamp(group.lastSeen())))
                .toList();
        return new AlertExplanation(lines, "dead summary");
    }

    private static AlertExplanation formatMemoryPressure(AlertCause.MemoryPressure cause) {
        if (cause.largestQueue() == null) {
            return new AlertExplanation(cause.advice(), "redis report");
        }
        AlertExplanation queue = formatQueueDiagnosis(cause.largestQueue());
        return new AlertExplanation(
                Stream.concat(cause.advice().stream(), queue.lines().stream()).toList(), queue.command());
    }

    private static AlertExplanation formatStoreOutage(MonitoredStore store) {
        String affectedData = switch (store) {
            case SIDEKIQ_REDIS -> "its queues, its dead set or its memory";
            case SLUICE_REDIS -> "process reports";
        };
        return new AlertExplanation(
                List.of("Until it is available, no alert about " + affectedData + " fires or resolves."), null);
    }

    private static AlertExplanation formatDisconnectedProcesses(AlertCause.DisconnectedProcesses cause) {
        List<String> names = cause.processes().stream()
                .map(process -> "%s (for %s)"
                        .formatted(process.name(), DurationFormat.formatBetween(process.seenAt(), cause.observedAt())))
                .toList();
        List<String> lines = new ArrayList<>();
        if (!names.isEmpty()) {
            lines.add("Disconnected: " + TextUtils.joinTruncated(names, MAX_LISTED_PROCESSES, ", ") + ".");
        }
        lines.add(
                names.size() == cause.totalCount()
                        ? "No process is reporting. Check what they share: the network path to Sluice, their token, or a deploy."
                        : "Other processes are reporting, so these were probably killed or lost their connection.");
        lines.add("A disconnected process that is still running keeps its last rules and receives no changes.");
        return new AlertExplanation(lines, "workers");
    }

    private static String formatDiagnoseCommand(String queue) {
        return "queue why " + TextUtils.quoteArgument(queue);
    }
}
