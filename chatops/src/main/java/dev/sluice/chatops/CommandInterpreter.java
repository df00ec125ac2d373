package dev.sluice.chatops;

import dev.sluice.chatops.grammar.CommandContext;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandParser;
import dev.sluice.chatops.grammar.ParseResult;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.changes.CheckFailedException;
import dev.sluice.control.common.RequestRejectedException;
import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import java.util.List;

/** Parses and executes one line of the command language, from any request source. */
@Singleton
public class CommandInterpreter {
    private final CommandParser parser;
    private final HelpFormatter helpFormatter;

    CommandInterpreter(@All List<CommandFamily> families) {
        parser = new CommandParser(families.stream()
                .flatMap(family -> family.getCommands().stream())
                .toList());
        helpFormatter = new HelpFormatter(parser.getCommands());
    }

    /**
     * Executes {@code text}, blocking until the command completes. Throws if the command is rejected or a store is
     * unavailable.
     */
    public Reply runCommand(CommandContext context, String text) {
        ParseResult parsed = parser.parse(text, context.prefix());
        if (!(parsed instanceof ParseResult.ParsedCommand parsedCommand)) {
            return helpFormatter.renderHelp(((ParseResult.HelpRequest) parsed).topic(), context.prefix());
        }
        try {
            return parsedCommand.command().action().apply(new CommandInvocation(context, parsedCommand));
        } catch (CheckFailedException checkFailure) {
            throw new OverridableCheckException(checkFailure, parsedCommand);
        } catch (RequestRejectedException exception) {
            throw CommandParser.withUsage(exception, parsedCommand.command(), context.prefix());
        }
    }
}
