package dev.sluice.chatops.replies;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.fleet.QueueActivity;
import dev.sluice.control.fleet.RecentActivityStore;
import dev.sluice.control.fleet.WorkerActivity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Formats recent job activity for the workers with the most failures and the queues with the highest latency. */
public final class ActivityFormatter {
    private static final int MAX_WORKERS = 8;
    private static final int MAX_QUEUES = 5;
    private static final int MAX_NAME_LENGTH = 100;

    private ActivityFormatter() {}

    /** Returns the lines of both sections, or an empty list if there was no activity. */
    public static List<String> formatActivity(List<WorkerActivity> workers, List<QueueActivity> queues) {
        List<String> lines = new ArrayList<>();
        appendSection(
                lines,
                "Jobs",
                MAX_WORKERS,
                workers.stream()
                        .sorted(Comparator.comparingLong(WorkerActivity::failed)
                                .thenComparingLong(WorkerActivity::succeeded)
                                .reversed())
                        .map(ActivityFormatter::formatRow)
                        .toList());
        appendSection(
                lines,
                "Queues",
                MAX_QUEUES,
                queues.stream()
                        .sorted(Comparator.comparingLong(QueueActivity::maxLatencyMillis)
                                .reversed())
                        .map(ActivityFormatter::formatRow)
                        .toList());
        return lines;
    }

    private static void appendSection(List<String> lines, String title, int maxItems, List<String> items) {
        if (!items.isEmpty()) {
            lines.add(title + " in the last " + RecentActivityStore.MINUTES + " min:");
            items.stream().limit(maxItems).forEach(lines::add);
        }
        if (items.size() > maxItems) {
            lines.add("… and " + NumberFormats.formatInteger(items.size() - maxItems) + " more.");
        }
    }

    private static String formatRow(WorkerActivity worker) {
        return "• %s: %s succeeded, %s failed, %s on average"
                .formatted(
                        TextUtils.truncate(worker.worker(), MAX_NAME_LENGTH),
                        NumberFormats.formatInteger(worker.succeeded()),
                        NumberFormats.formatInteger(worker.failed()),
                        DurationFormat.formatMillis(worker.meanDurationMillis()));
    }

    private static String formatRow(QueueActivity queue) {
        Long depth = queue.depth();
        return "• %s: %s%s started%s"
                .formatted(
                        TextUtils.truncate(queue.queue(), MAX_NAME_LENGTH),
                        depth == null ? "" : NumberFormats.formatInteger(depth) + " waiting; ",
                        NumberFormats.formatInteger(queue.started()),
                        queue.started() == 0
                                ? ""
                                : " after %s on average, %s at most"
                                        .formatted(
                                                DurationFormat.formatMillis(queue.meanLatencyMillis()),
                                                DurationFormat.formatMillis((double) queue.maxLatencyMillis())));
    }
}
