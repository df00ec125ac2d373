package dev.sluice.chatops.commands;

import static java.util.Objects.requireNonNull;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandOption;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.BulkOperationFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.chatops.replies.ReplyButton;
import dev.sluice.control.archive.BulkOperationPreview;
import dev.sluice.control.archive.BulkOperationRequest;
import dev.sluice.control.archive.BulkOperationService;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.JobFilter;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** The commands that remove, move or retry jobs. Without {@code --yes}, each returns a preview. */
@Singleton
class BulkOperationCommands implements CommandFamily {
    private static final CommandOption WORKER =
            new CommandOption("worker", "MailJob", "only jobs of these workers, as a comma list");
    private static final CommandOption JID =
            new CommandOption("jid", "68572110ea060d9c025abc5c", "only the jobs with these ids, as a comma list");
    private static final CommandOption ALL = CommandOption.ofSwitch("all", "every job; needed when there is no filter");
    private static final CommandOption LIMIT = new CommandOption(
            "limit", "5000", "the maximum number of jobs, oldest first; default for the dead set: 1,000");
    private static final CommandOption YES =
            CommandOption.ofSwitch("yes", "execute the operation instead of previewing it");
    private static final CommandOption INCLUDE_SCHEDULED =
            CommandOption.ofSwitch("include-scheduled", "also the queue's scheduled, deferred and retrying jobs");
    private static final List<CommandOption> DEAD_SET_OPTIONS = CommonOptions.concatOptions(
            List.of(WORKER, JID, CommonOptions.OLDER_THAN),
            CommonOptions.SCOPE,
            List.of(ALL, LIMIT, YES),
            CommonOptions.AUDITED);
    private static final List<CommandOption> QUEUE_OPTIONS =
            CommonOptions.concatOptions(List.of(INCLUDE_SCHEDULED), DEAD_SET_OPTIONS);

    private final BulkOperationService bulkOperationService;

    BulkOperationCommands(BulkOperationService bulkOperationService) {
        this.bulkOperationService = bulkOperationService;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                createCommand(
                        BulkOperation.OperationType.REMOVE,
                        List.of("QUEUE"),
                        "remove matching jobs, keeping them in an archive",
                        "default --user mallory"),
                createCommand(
                        BulkOperation.OperationType.MOVE,
                        List.of("QUEUE", "TARGET"),
                        "move matching jobs to another queue",
                        "default quarantine --worker SlowWorker"),
                createCommand(
                        BulkOperation.OperationType.CLEAR,
                        List.of(),
                        "remove matching dead jobs, keeping them in an archive",
                        "--worker MailJob --older-than 7d"),
                createCommand(
                        BulkOperation.OperationType.RETRY,
                        List.of(),
                        "enqueue matching dead jobs for one more try",
                        "--worker MailJob"));
    }

    private Command createCommand(
            BulkOperation.OperationType verb, List<String> parameters, String summary, String example) {
        return new Command(
                verb.getCommand(),
                parameters,
                verb.targetsDeadSet() ? DEAD_SET_OPTIONS : QUEUE_OPTIONS,
                summary,
                example,
                invocation -> runOperation(verb, invocation));
    }

    private Reply runOperation(BulkOperation.OperationType verb, CommandInvocation invocation) {
        JobFilter filter = new JobFilter(
                invocation.getList(WORKER),
                List.of(),
                invocation.getList(JID),
                invocation
                        .findValue(CommonOptions.OLDER_THAN)
                        .map(DurationFormat::parse)
                        .map(Duration::toMillis)
                        .orElse(null),
                invocation.parseScope());
        BulkOperationRequest request = new BulkOperationRequest(
                verb,
                invocation.findArgument(0).orElse(""),
                invocation.findArgument(1).orElse(null),
                filter,
                invocation.hasOption(ALL),
                invocation.hasOption(INCLUDE_SCHEDULED),
                invocation
                        .findValue(LIMIT)
                        .map(limit -> NumberFormats.parseLong("The limit", limit, 1, Integer.MAX_VALUE))
                        .orElse(null),
                invocation.hasOption(YES));
        BulkOperationService.BulkOperationResult result = bulkOperationService.executeRequest(
                invocation.toChangeRequest(), request, invocation.getProgressListener());
        JobArchive archive = result.archive();
        if (archive != null) {
            return BulkOperationFormatter.withUndo(
                            Reply.of(result, BulkOperationFormatter.formatResult(archive))
                                    .withItems(result.warnings()),
                            archive,
                            invocation.getPrefix())
                    .asBroadcast();
        }
        BulkOperationPreview preview = requireNonNull(result.preview());
        Reply reply = Reply.of(result, BulkOperationFormatter.formatPreview(preview));
        if (preview.jobs() == 0) {
            return reply;
        }
        String confirmationCommand = invocation
                .parsedCommand()
                .withOption(LIMIT, String.valueOf(preview.jobs()))
                .withOption(YES, "")
                .toCommandLine();
        return reply.withFooter("To proceed: " + invocation.getPrefix().formatCommand(confirmationCommand))
                .withButton(ReplyButton.forConfirmation(confirmationCommand));
    }
}
