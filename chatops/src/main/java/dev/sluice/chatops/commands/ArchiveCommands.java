package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.BulkOperationFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.archive.ArchiveService;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.queues.store.MatchStatistics;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

@Singleton
class ArchiveCommands implements CommandFamily {
    private static final Page.Request FIRST_PAGE = new Page.Request(null, 30);

    private final ArchiveService archiveService;

    ArchiveCommands(ArchiveService archiveService) {
        this.archiveService = archiveService;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                new Command(
                        "archive list",
                        List.of(),
                        CommonOptions.ENVIRONMENT,
                        "list the latest removals, moves and retries",
                        "",
                        this::listArchives),
                new Command(
                        "archive show",
                        List.of("ID"),
                        CommonOptions.ENVIRONMENT,
                        "show an archive's jobs and match statistics",
                        "412",
                        this::showArchive),
                new Command(
                        "archive restore",
                        List.of("ID"),
                        CommonOptions.AUDITED,
                        "restore removed jobs, at most once",
                        "412",
                        invocation -> restoreArchive(invocation, parseArchiveId(invocation))));
    }

    /** Restores the archive with {@code id} and returns the reply, or returns empty if no archive has that id. */
    Optional<Reply> restoreIfArchive(CommandInvocation invocation, long id) {
        return archiveService.hasArchive(id) ? Optional.of(restoreArchive(invocation, id)) : Optional.empty();
    }

    private Reply restoreArchive(CommandInvocation invocation, long id) {
        ArchiveService.RestoreResult restored =
                archiveService.restoreArchive(invocation.toChangeRequest(), id, invocation.getProgressListener());
        return restored.already()
                ? Reply.of(restored, "Nothing changed: archive " + id + " has been restored already.")
                : Reply.of(restored, BulkOperationFormatter.formatRestoreResult(restored.archive()))
                        .asBroadcast();
    }

    private Reply listArchives(CommandInvocation invocation) {
        Page<JobArchive> page =
                archiveService.listArchives(invocation.getCaller(), invocation.getEnvironment(), FIRST_PAGE);
        return Reply.of(page, page.items().isEmpty() ? "There are no archives." : "Archives, newest first:")
                .withItems(page.items().stream()
                        .map(archive -> "• %d, %s: %s %s (%s)"
                                .formatted(
                                        archive.id(),
                                        DurationFormat.formatTimestamp(archive.createdAt()),
                                        archive.actor().name(),
                                        BulkOperationFormatter.formatOperation(archive),
                                        archive.state().getLabel()))
                        .toList())
                .withFooter(page.next() == null ? "" : "Older ones are in /api/v1/archives.");
    }

    private Reply showArchive(CommandInvocation invocation) {
        JobArchive archive = archiveService.getArchive(
                invocation.getCaller(), invocation.getEnvironment(), parseArchiveId(invocation));
        List<String> lines = new ArrayList<>(BulkOperationFormatter.formatResult(archive));
        lines.add("By %s through %s at %s. State: %s.%s"
                .formatted(
                        archive.actor().name(),
                        archive.door().getDisplayName(),
                        DurationFormat.formatTimestamp(archive.createdAt()),
                        archive.state().getLabel(),
                        archive.reason() == null ? "" : " Reason: " + archive.reason()));
        MatchStatistics statistics = archive.census();
        if (statistics != null) {
            lines.add("Matched: " + BulkOperationFormatter.formatCounts(statistics.matchedWorkers()) + ".");
            lines.add("Scanned: %s: %s."
                    .formatted(
                            NumberFormats.formatCount(statistics.seen(), "job"),
                            BulkOperationFormatter.formatCounts(statistics.workers())));
        }
        Reply reply = Reply.of(archive, lines);
        return archive.state() == JobArchive.ArchiveState.DONE
                ? BulkOperationFormatter.withUndo(reply, archive, invocation.getPrefix())
                : reply;
    }

    private static long parseArchiveId(CommandInvocation invocation) {
        return NumberFormats.parseLong("An archive's id", invocation.getArgument(0), 1, Long.MAX_VALUE);
    }
}
