package dev.sluice.chatops;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandOption;
import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.chatops.replies.Reply;
import java.util.Collection;
import java.util.List;

/** Formats help from the command declarations: for all commands, for one family or for one command. */
final class HelpFormatter {
    private record HelpEntry(String usage, String summary, String example, List<String> options) {}

    private final Collection<Command> commands;

    HelpFormatter(Collection<Command> commands) {
        this.commands = commands;
    }

    Reply renderHelp(String topic, CommandPrefix prefix) {
        List<Command> matching = commands.stream()
                .filter(command -> topic.isEmpty()
                        || command.name().equals(topic)
                        || command.getFamily().equals(topic))
                .toList();
        List<HelpEntry> data = matching.stream()
                .map(command -> new HelpEntry(
                        command.formatUsage(),
                        command.summary(),
                        command.formatExample(),
                        command.options().stream()
                                .map(CommandOption::formatUsage)
                                .toList()))
                .toList();
        if (matching.size() == 1) {
            Command command = matching.getFirst();
            return Reply.of(data, formatSummary(command), "Example: " + prefix.formatCommand(command.formatExample()))
                    .withItems(command.options().stream()
                            .map(option -> "  " + option.formatUsage() + ": " + option.help())
                            .toList());
        }
        if (topic.isEmpty()) {
            return Reply.of(
                            data,
                            "Sluice holds, drops, throttles and diverts background jobs. To stop a worker now: "
                                    + prefix.formatCommand("jobs defer SlowWorker"))
                    .withItems(matching.stream()
                            .map(command -> "  " + formatSummary(command))
                            .toList())
                    .withFooter("Options and an example: " + prefix.formatCommand("help feature set"));
        }
        return Reply.of(data, "The " + topic + " commands:")
                .withItems(matching.stream()
                        .map(command -> "  " + formatSummary(command) + "\n    "
                                + prefix.formatCommand(command.formatExample()))
                        .toList())
                .withFooter("Options: "
                        + prefix.formatCommand("help " + matching.getFirst().name()));
    }

    private static String formatSummary(Command command) {
        return command.formatUsage() + ": " + command.summary();
    }
}
