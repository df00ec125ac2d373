package dev.sluice.chatops.grammar;

import dev.sluice.control.common.TextUtils;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The result of parsing a command line. */
public sealed interface ParseResult {

    /** A request for help. {@code topic} is a command name, a family name, or empty for all commands. */
    record HelpRequest(String topic) implements ParseResult {}

    /** A command with its arguments. The value of a switch in {@code options} is one empty string. */
    record ParsedCommand(Command command, List<String> arguments, Map<CommandOption, List<String>> options)
            implements ParseResult {

        /** Returns a copy in which {@code value} replaces any previous values of {@code option}. */
        public ParsedCommand withOption(CommandOption option, String value) {
            Map<CommandOption, List<String>> changed = new LinkedHashMap<>(options);
            changed.put(option, List.of(value));
            return new ParsedCommand(command, arguments, changed);
        }

        /** Returns the canonical command line, which parses to an equal {@code ParsedCommand}. */
        public String toCommandLine() {
            StringBuilder line = new StringBuilder(command.name());
            arguments.forEach(argument -> line.append(' ').append(TextUtils.quoteArgument(argument)));
            options.forEach((option, values) -> values.forEach(value -> line.append(" --")
                    .append(option.name())
                    .append(option.example() == null ? "" : " " + TextUtils.quoteArgument(value))));
            return line.toString();
        }
    }
}
