package dev.sluice.chatops.grammar;

import dev.sluice.chatops.replies.Reply;
import java.util.List;
import java.util.function.Function;

/**
 * The declaration of a command.
 *
 * @param name the command's keywords, such as {@code feature set}
 * @param parameters the positional parameters as shown in help; those in square brackets are optional
 * @param example valid arguments and options, for help and error messages
 */
public record Command(
        String name,
        List<String> parameters,
        List<CommandOption> options,
        String summary,
        String example,
        Function<CommandInvocation, Reply> action) {

    public String getFamily() {
        return getKeywords().getFirst();
    }

    public String formatUsage() {
        return (name + " " + String.join(" ", parameters)).strip();
    }

    public String formatExample() {
        return (name + " " + example).strip();
    }

    List<String> getKeywords() {
        return List.of(name.split(" ", -1));
    }
}
