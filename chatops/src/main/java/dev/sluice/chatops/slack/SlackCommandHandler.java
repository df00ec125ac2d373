package dev.sluice.chatops.slack;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.chatops.CommandInterpreter;
import dev.sluice.chatops.OverridableCheckException;
import dev.sluice.chatops.grammar.CommandContext;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.chatops.replies.ReplyButton;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.auth.Role;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.outbox.PendingCommandRepository;
import dev.sluice.control.queues.store.ProgressListener;
import jakarta.inject.Singleton;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Executes the commands of Slack users, and converts any exception to an ephemeral message. */
@Singleton
class SlackCommandHandler {
    private static final Logger LOG = Logger.getLogger(SlackCommandHandler.class);

    private final SlackSettings settings;
    private final CommandInterpreter interpreter;
    private final PendingCommandRepository pendingCommands;

    SlackCommandHandler(
            SlackSettings settings, CommandInterpreter interpreter, PendingCommandRepository pendingCommands) {
        this.settings = settings;
        this.interpreter = interpreter;
        this.pendingCommands = pendingCommands;
    }

    /**
     * Returns a caller whose role depends on {@code userId}, never on {@code userName}. {@code channel} is null for a
     * click.
     */
    Caller createCaller(@Nullable String userId, @Nullable String userName, @Nullable String channel) {
        String id = TextUtils.replaceUnprintable(requireNonNullElse(userId, ""));
        Actor actor = Actor.ofSlackUser(id, TextUtils.replaceUnprintable(requireNonNullElse(userName, id)));
        return new Caller(
                actor,
                settings.operators().contains(id) ? Role.OPERATOR : Role.GUEST,
                RequestSource.SLACK,
                null,
                channel);
    }

    SlackMessage handleSlashCommand(Caller caller, String slashCommand, String sentText, ProgressListener progress) {
        return executeCommand(
                slashCommand,
                () -> interpreter.runCommand(
                        new CommandContext(caller, SlackTextCodec.createPrefix(slashCommand), null, progress),
                        SlackTextCodec.decodeText(sentText)));
    }

    SlackMessage handleClick(Caller caller, String actionId, String value, ProgressListener progress) {
        String slashCommand = SlackMessage.parseSlashCommand(actionId).orElse(settings.slashCommand());
        return executeCommand(slashCommand, () -> {
            String command = actionId.startsWith(SlackMessage.CONFIRM_PREFIX)
                    ? pendingCommands.claimCommand(caller, value)
                    : value;
            Reply reply = interpreter.runCommand(
                    new CommandContext(caller, SlackTextCodec.createPrefix(slashCommand), null, progress), command);
            // Slack shows the author of a typed command in the channel, but not the user who clicked a button.
            return reply.broadcast()
                    ? reply.withFooter("Clicked by " + caller.actor().name() + ".")
                    : reply;
        });
    }

    SlackMessage createMessage(Reply reply) {
        return createMessage(reply, settings.slashCommand());
    }

    private SlackMessage createMessage(Reply reply, String slashCommand) {
        return new SlackMessage(reply, slashCommand, pendingCommands::saveCommand);
    }

    private SlackMessage executeCommand(String slashCommand, Supplier<Reply> command) {
        try {
            try {
                return createMessage(command.get(), slashCommand);
            } catch (OverridableCheckException exception) {
                return createMessage(
                        Reply.ofText(exception.getMessage())
                                .withFooter("Confirm does that for you.")
                                .withButton(ReplyButton.forConfirmation(exception.getCommand())),
                        slashCommand);
            }
        } catch (ServiceException exception) {
            return createMessage(Reply.ofText(exception.getMessage()));
        } catch (RuntimeException exception) {
            LOG.error("A Slack command failed", exception);
            return createMessage(
                    Reply.ofText(
                            "Sluice failed on this command, and its log has the cause. Check feature history before you retry."));
        }
    }
}
