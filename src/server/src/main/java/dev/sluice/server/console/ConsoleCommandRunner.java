package dev.sluice.server.console;

import dev.sluice.chatops.CommandInterpreter;
import dev.sluice.chatops.OverridableCheckException;
import dev.sluice.chatops.grammar.CommandContext;
import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.chatops.replies.ReplyButton;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.outbox.PendingCommandRepository;
import dev.sluice.control.queues.store.ProgressListener;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Runs console commands through the interpreter, so that they are validated, audited and formatted like those of any
 * other interface.
 */
@Singleton
class ConsoleCommandRunner {
    private final CommandInterpreter interpreter;
    private final PendingCommandRepository pendingCommands;

    ConsoleCommandRunner(CommandInterpreter interpreter, PendingCommandRepository pendingCommands) {
        this.interpreter = interpreter;
        this.pendingCommands = pendingCommands;
    }

    DialogView runCommand(PageContext context, String command) {
        Reply reply;
        try {
            reply = interpreter.runCommand(
                    new CommandContext(
                            context.getCaller(), CommandPrefix.CLI, context.environment(), ProgressListener.NONE),
                    command);
        } catch (OverridableCheckException exception) {
            return buildConfirmation(
                    "A check failed",
                    exception.getMessage().lines().toList(),
                    "Override the check",
                    exception.getCommand());
        }
        List<String> lines = reply.toText()
                .lines()
                .filter(line -> reply.buttons().stream()
                        .noneMatch(button -> line.endsWith(CommandPrefix.CLI.formatCommand(button.command()))))
                .toList();
        List<DialogView.DialogButton> buttons =
                reply.buttons().stream().map(this::toDialogButton).toList();
        if (reply.broadcast()) {
            return new DialogView(DialogView.DialogType.DONE, "Done", lines, command, buttons);
        }
        return reply.buttons().stream().anyMatch(ReplyButton::singleUse)
                ? new DialogView(DialogView.DialogType.CONFIRMATION, "Preview", lines, command, buttons)
                : new DialogView(DialogView.DialogType.PLAIN, "Result", lines, command, buttons);
    }

    DialogView confirmCommand(PageContext context, String id) {
        return runCommand(context, pendingCommands.claimCommand(context.getCaller(), id));
    }

    /** Builds a confirmation dialog for a {@code command} that has no built-in preview. */
    DialogView buildPreview(PageContext context, List<String> lines, String label, String command) {
        context.getCaller().requirePermission(Permission.CHANGE);
        return buildConfirmation("Preview", lines, label, command);
    }

    private DialogView buildConfirmation(String title, List<String> lines, String label, String command) {
        return new DialogView(
                DialogView.DialogType.CONFIRMATION,
                title,
                lines,
                command,
                List.of(toDialogButton(new ReplyButton(label, command, true))));
    }

    private DialogView.DialogButton toDialogButton(ReplyButton button) {
        return button.singleUse()
                ? new DialogView.DialogButton(
                        button.label(), "confirm", "id", pendingCommands.saveCommand(button.command()))
                : new DialogView.DialogButton(button.label(), "run", "command", button.command());
    }
}
