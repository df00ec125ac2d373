package dev.sluice.chatops.commands;

import dev.sluice.chatops.OverridableCheckException;
import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.grammar.ParseResult;
import dev.sluice.chatops.replies.ChangeReplyFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.CheckFailedException;
import dev.sluice.control.changes.UndoService;
import dev.sluice.control.common.NumberFormats;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
class UndoCommand implements CommandFamily {
    private final UndoService undoService;
    private final ArchiveCommands archiveCommands;
    private final ChangeReplyFormatter changeReplyFormatter;

    UndoCommand(UndoService undoService, ArchiveCommands archiveCommands, ChangeReplyFormatter changeReplyFormatter) {
        this.archiveCommands = archiveCommands;
        this.undoService = undoService;
        this.changeReplyFormatter = changeReplyFormatter;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(new Command(
                "undo",
                List.of("[CHANGE_ID]"),
                CommonOptions.CHANGE,
                "revert a change; by default your last",
                "412",
                this::undoChange));
    }

    private Reply undoChange(CommandInvocation invocation) {
        ChangeRequest request = invocation.toChangeRequest();
        long changeId = invocation
                .findArgument(0)
                .map(id -> NumberFormats.parseLong("A change's id", id, 1, Long.MAX_VALUE))
                .orElseGet(() -> undoService.findLastChangeId(request));
        try {
            return archiveCommands
                    .restoreIfArchive(invocation, changeId)
                    .orElseGet(() -> changeReplyFormatter.formatReply(
                            invocation.getPrefix(), undoService.undoChange(request, changeId)));
        } catch (CheckFailedException checkFailure) {
            // Include changeId in the confirmation command: the caller may make another change before clicking Confirm.
            throw new OverridableCheckException(
                    checkFailure,
                    new ParseResult.ParsedCommand(
                            invocation.parsedCommand().command(),
                            List.of(String.valueOf(changeId)),
                            invocation.parsedCommand().options()));
        }
    }
}
