package dev.sluice.chatops.grammar;

import org.jspecify.annotations.Nullable;

/**
 * A command option. Each name has the same meaning in every command, so an option may appear at any position.
 *
 * @param name the name without leading dashes
 * @param example a value for help and error messages; null for a switch, which takes no value
 */
public record CommandOption(String name, @Nullable String example, String help) {

    public static CommandOption ofSwitch(String name, String help) {
        return new CommandOption(name, null, help);
    }

    public String formatUsage() {
        return "--" + name + (example == null ? "" : " " + example);
    }
}
