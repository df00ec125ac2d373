package dev.sluice.chatops.replies;

import dev.sluice.control.archive.BulkOperationPreview;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.MatchStatistics;
import dev.sluice.control.queues.store.TopKCounter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Formats the previews and results of bulk operations. */
public final class BulkOperationFormatter {
    private static final int MAX_WORKERS = 8;

    private BulkOperationFormatter() {}

    public static List<String> formatPreview(BulkOperationPreview preview) {
        BulkOperation operation = preview.plan();
        MatchStatistics statistics = preview.census();
        List<String> lines = new ArrayList<>();
        lines.add(
                preview.jobs() == 0
                        ? "No job in %s matches in %s, so there is nothing to %s."
                                .formatted(
                                        operation.describeSource(),
                                        preview.environment(),
                                        operation.verb().getLabel())
                        : "This would %s %s. Nothing has happened yet."
                                .formatted(
                                        operation.verb().getLabel(),
                                        formatJobSelection(operation, preview.jobs(), preview.environment())));
        lines.add("Filter: %s. It matches %s of %s%s"
                .formatted(
                        operation.filter().describe(),
                        NumberFormats.formatInteger(statistics.matched()),
                        NumberFormats.formatCount(statistics.seen(), "job"),
                        statistics.matched() == 0 ? "." : ": " + formatCounts(statistics.matchedWorkers()) + "."));
        if (statistics.matched() > preview.jobs()) {
            lines.add("The limit takes the oldest %s and leaves %s. --limit raises it."
                    .formatted(
                            NumberFormats.formatInteger(preview.jobs()),
                            NumberFormats.formatInteger(statistics.matched() - preview.jobs())));
        }
        if (preview.scheduled() + preview.retrying() > 0) {
            String waiting = "%s scheduled or deferred and %s retrying"
                    .formatted(
                            NumberFormats.formatInteger(preview.scheduled()),
                            NumberFormats.formatInteger(preview.retrying()));
            lines.add(
                    operation.includeScheduled()
                            ? "Among them are " + waiting + "."
                            : "Also matching, and left alone unless you add --include-scheduled: " + waiting + ".");
        }
        formatUnreadableCount(statistics.unreadable()).ifPresent(lines::add);
        lines.addAll(preview.warnings());
        return lines;
    }

    /** Returns a summary, such as "Removed 12 jobs from the queue default in production", and the completion status. */
    public static List<String> formatResult(JobArchive archive) {
        BulkOperation operation = archive.plan();
        List<String> lines = new ArrayList<>();
        lines.add(TextUtils.capitalize(formatOperation(archive)) + ". Filter: "
                + operation.filter().describe() + ".");
        MatchStatistics statistics = archive.census();
        if (statistics == null) {
            lines.add(
                    archive.state() == JobArchive.ArchiveState.RUNNING
                            ? "It is still running."
                            : "Not completed: Redis lost its record of the work. A restore would double any of these jobs that Redis still has.");
        } else {
            lines.add(
                    archive.completed()
                            ? "Completed: 0 matching jobs left."
                            : "Not completed: " + NumberFormats.formatCount(archive.left(), "matching job")
                                    + " left, past the limit. Run it again for more.");
            if (operation.includeScheduled()) {
                lines.add("Jobs that fell due during the work may have slipped past it: preview again to see.");
            }
            formatUnreadableCount(statistics.unreadable()).ifPresent(lines::add);
        }
        return lines;
    }

    public static String formatRestoreResult(JobArchive archive) {
        return "Restored %s into %s in %s, from archive %d."
                .formatted(
                        NumberFormats.formatCount(archive.jobs(), "job"),
                        archive.plan().describeSource(),
                        archive.environment(),
                        archive.id());
    }

    public static String formatOperation(JobArchive archive) {
        String verb = switch (archive.plan().verb()) {
            case REMOVE -> "removed";
            case MOVE -> "moved";
            case CLEAR -> "cleared";
            case RETRY -> "retried";
        };
        return verb + " " + formatJobSelection(archive.plan(), archive.jobs(), archive.environment());
    }

    /** Appends the restore command to {@code reply} if the operation discarded jobs, and otherwise the archive id. */
    public static Reply withUndo(Reply reply, JobArchive archive, CommandPrefix prefix) {
        if (!archive.plan().verb().discardsJobs()) {
            return reply.withFooter("Archive " + archive.id() + " has a copy of them as they were.");
        }
        String restoreCommand = "archive restore " + archive.id();
        return reply.withFooter("Undo: " + prefix.formatCommand(restoreCommand))
                .withButton(new ReplyButton("Undo", restoreCommand, false));
    }

    public static String formatCounts(List<TopKCounter.NameCount> counts) {
        return TextUtils.joinTruncated(
                counts.stream()
                        .map(count -> count.name() + " " + NumberFormats.formatInteger(count.jobs()))
                        .toList(),
                MAX_WORKERS,
                ", ");
    }

    public static Optional<String> formatUnreadableCount(long entryCount) {
        return entryCount == 0
                ? Optional.empty()
                : Optional.of("Entries that cannot be parsed, and are left alone: "
                        + NumberFormats.formatInteger(entryCount) + ".");
    }

    private static String formatJobSelection(BulkOperation operation, long jobCount, String environment) {
        return "%s from %s%s in %s"
                .formatted(
                        NumberFormats.formatCount(jobCount, "job"),
                        operation.describeSource(),
                        operation.target() == null ? "" : " to " + operation.target(),
                        environment);
    }
}
