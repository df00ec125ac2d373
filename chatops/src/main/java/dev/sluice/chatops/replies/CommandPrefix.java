package dev.sluice.chatops.replies;

import java.util.regex.Pattern;

/**
 * The command prefix of a request source, which replies use to show complete command lines.
 *
 * @param text the text that precedes a command, such as {@code "/chatops run "}
 * @param shell whether a shell parses the line before Sluice does
 */
public record CommandPrefix(String text, boolean shell) {
    public static final CommandPrefix NONE = new CommandPrefix("", false);
    public static final CommandPrefix CLI = new CommandPrefix("./sluice ", true);

    private static final Pattern SHELL_SAFE = Pattern.compile("[\\p{L}\\p{N} _.,:/@%+=-]*");

    /**
     * Returns {@code command} with the prefix. Quotes it for a shell if necessary, because names come from job data.
     */
    public String formatCommand(String command) {
        // The CLI sends a single argument verbatim, so quotes inside the command still reach the lexer.
        return shell && !SHELL_SAFE.matcher(command).matches()
                ? text + "'" + command.replace("'", "'\\''") + "'"
                : text + command;
    }
}
