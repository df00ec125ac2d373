package dev.sluice.server.cli;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Joins shell arguments into one line that the server splits into the same tokens. */
final class CommandLineFormatter {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("^$|[\\s\\p{Z}\"'\\p{Pi}\\p{Pf}„‚]");

    private static final Pattern OPTION_WITH_VALUE = Pattern.compile("\\p{Pd}+[\\w\\p{Pd}]+=");

    private CommandLineFormatter() {}

    /** Returns the command line. A single argument is treated as a complete command and is returned unchanged. */
    static String formatArguments(List<String> arguments) {
        if (arguments.size() == 1) {
            return arguments.getFirst();
        }
        StringJoiner line = new StringJoiner(" ");
        for (String argument : arguments) {
            Matcher option = OPTION_WITH_VALUE.matcher(argument);
            int valueIndex = option.lookingAt() ? option.end() : 0;
            String value = argument.substring(valueIndex);
            line.add(argument.substring(0, valueIndex)
                    + (NEEDS_QUOTES.matcher(value).find() ? quoteArgument(value) : value));
        }
        return line.toString();
    }

    private static String quoteArgument(String argument) {
        return '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
