package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.BulkOperationFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.queues.DeadSetService;
import dev.sluice.control.queues.QueueService;
import dev.sluice.control.queues.store.QueueStore;
import dev.sluice.control.queues.store.RedisMemoryInfo;
import dev.sluice.control.queues.store.TopKCounter;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The read-only commands for queues, the dead set and Redis memory usage. */
@Singleton
class QueueCommands implements CommandFamily {
    private static final int MAX_LISTED_KEYS = 10;

    private final QueueService queueService;
    private final DeadSetService deadSetService;

    QueueCommands(QueueService queueService, DeadSetService deadSetService) {
        this.queueService = queueService;
        this.deadSetService = deadSetService;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                new Command(
                        "queue list",
                        List.of(),
                        CommonOptions.ENVIRONMENT,
                        "list queues with their size and latency",
                        "",
                        this::listQueues),
                new Command(
                        "queue show",
                        List.of("QUEUE"),
                        CommonOptions.ENVIRONMENT,
                        "count a queue's jobs by worker and by attribute",
                        "default",
                        this::showQueue),
                new Command(
                        "dead summary",
                        List.of(),
                        CommonOptions.ENVIRONMENT,
                        "count dead jobs by worker and error",
                        "",
                        this::summarizeDeadSet),
                new Command(
                        "redis report",
                        List.of(),
                        CommonOptions.ENVIRONMENT,
                        "report the memory usage of Sidekiq's Redis, with recommendations",
                        "",
                        this::reportMemory));
    }

    private Reply listQueues(CommandInvocation invocation) {
        QueueService.QueueOverview overview =
                queueService.listQueues(invocation.getCaller(), invocation.getEnvironment(), Page.Request.UNLIMITED);
        return Reply.of(
                        overview,
                        "%s in %s%s"
                                .formatted(
                                        NumberFormats.formatCount(
                                                overview.items().size(), "queue"),
                                        overview.environment(),
                                        overview.items().isEmpty() ? "." : ", longest first:"))
                .withItems(overview.items().stream()
                        .sorted(Comparator.comparingLong(QueueStore.QueueSize::size)
                                .reversed())
                        .map(queue -> "• %s: %s, latency %s%s"
                                .formatted(
                                        queue.name(),
                                        NumberFormats.formatCount(queue.size(), "job"),
                                        DurationFormat.format(Duration.ofSeconds(queue.latencySeconds())),
                                        queue.size() > overview.sizeThreshold()
                                                ? ", over the threshold of "
                                                        + NumberFormats.formatInteger(overview.sizeThreshold())
                                                : ""))
                        .toList())
                .withFooter("Scheduled: %s. Retrying: %s. Dead: %s."
                        .formatted(
                                NumberFormats.formatInteger(overview.scheduled()),
                                NumberFormats.formatInteger(overview.retrying()),
                                NumberFormats.formatInteger(overview.dead())));
    }

    private Reply showQueue(CommandInvocation invocation) {
        QueueService.QueueContents contents = queueService.getQueueContents(
                invocation.getCaller(),
                invocation.getEnvironment(),
                invocation.getArgument(0),
                invocation.getProgressListener());
        List<String> items = new ArrayList<>();
        contents.workers().forEach(count -> items.add("• " + formatCountWithPercentage(count, contents.jobs())));
        contents.attributes()
                .forEach(attribute -> items.add("Top %s%s: %s"
                        .formatted(
                                attribute.name(),
                                attribute.exact() ? "" : " (of too many to count exactly)",
                                attribute.top().stream()
                                        .map(count -> formatCountWithPercentage(count, contents.jobs()))
                                        .collect(Collectors.joining("; ")))));
        return Reply.of(
                        contents,
                        "The queue %s in %s holds %s."
                                .formatted(
                                        contents.queue(),
                                        contents.environment(),
                                        NumberFormats.formatCount(contents.jobs(), "job")))
                .withItems(items)
                .withFooter(BulkOperationFormatter.formatUnreadableCount(contents.unreadable())
                        .orElse(""))
                .withFooter("Waiting to join it: %s scheduled or deferred, and %s retrying."
                        .formatted(
                                NumberFormats.formatInteger(contents.scheduled()),
                                NumberFormats.formatInteger(contents.retrying())));
    }

    private Reply summarizeDeadSet(CommandInvocation invocation) {
        DeadSetService.DeadSetSummary summary = deadSetService.summarizeDeadSet(
                invocation.getCaller(), invocation.getEnvironment(), invocation.getProgressListener());
        return Reply.of(
                        summary,
                        "The dead set in %s holds %s, which is %s the threshold of %s."
                                .formatted(
                                        summary.environment(),
                                        NumberFormats.formatCount(summary.total(), "job"),
                                        summary.degraded() ? "at or over" : "under",
                                        NumberFormats.formatInteger(summary.threshold())))
                .withItems(summary.groups().stream()
                        .map(group -> "• %s, %s: %s, first %s, last %s"
                                .formatted(
                                        group.worker(),
                                        group.error().isEmpty() ? "no error" : group.error(),
                                        NumberFormats.formatInteger(group.jobs()),
                                        DurationFormat.formatTimestamp(group.firstSeen()),
                                        DurationFormat.formatTimestamp(group.lastSeen())))
                        .toList())
                .withFooter(
                        summary.ungrouped() == 0
                                ? ""
                                : "In groups past these: " + NumberFormats.formatInteger(summary.ungrouped()) + ".")
                .withFooter(BulkOperationFormatter.formatUnreadableCount(summary.unreadable())
                        .orElse(""));
    }

    private Reply reportMemory(CommandInvocation invocation) {
        QueueService.MemoryReport report =
                queueService.getMemoryReport(invocation.getCaller(), invocation.getEnvironment());
        RedisMemoryInfo memoryInfo = report.memory();
        List<String> lines = new ArrayList<>();
        lines.add("Sidekiq's Redis in %s uses %s (%s resident). maxmemory: %s. Eviction policy: %s."
                .formatted(
                        report.environment(),
                        NumberFormats.formatBytes(memoryInfo.usedBytes()),
                        NumberFormats.formatBytes(memoryInfo.residentBytes()),
                        memoryInfo.limitBytes() == 0 ? "none" : NumberFormats.formatBytes(memoryInfo.limitBytes()),
                        memoryInfo.evictionPolicy()));
        lines.addAll(report.advice().isEmpty() ? List.of("Nothing here needs attention.") : report.advice());
        memoryInfo
                .databases()
                .forEach(database -> lines.add("• %s%s: %s, %s of them expiring"
                        .formatted(
                                database.name(),
                                database.ours() ? " (Sidekiq's)" : "",
                                NumberFormats.formatCount(database.keys(), "key"),
                                NumberFormats.formatInteger(database.expiring()))));
        memoryInfo.holders().stream()
                .limit(MAX_LISTED_KEYS)
                .forEach(usage -> lines.add("• %s: %s, about %s"
                        .formatted(
                                usage.describe(),
                                NumberFormats.formatCount(usage.jobs(), "job"),
                                NumberFormats.formatBytes(usage.bytes()))));
        return Reply.of(report, lines);
    }

    private static String formatCountWithPercentage(TopKCounter.NameCount count, long total) {
        return "%s: %s (%d%%)"
                .formatted(
                        count.name(),
                        NumberFormats.formatInteger(count.jobs()),
                        Math.round(100.0 * count.jobs() / total));
    }
}
