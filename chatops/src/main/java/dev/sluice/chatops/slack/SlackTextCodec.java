package dev.sluice.chatops.slack;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.chatops.replies.CommandPrefix;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes the markup in text from Slack, and escapes text that is sent to Slack. */
final class SlackTextCodec {
    private static final Pattern MARKUP = Pattern.compile("<([^<>|]+)(?:\\|([^<>]*))?>");

    private SlackTextCodec() {}

    static CommandPrefix createPrefix(String slashCommand) {
        return new CommandPrefix(slashCommand + " run ", false);
    }

    /**
     * Returns the user's original input: links and mentions are replaced by their labels, and entities by their
     * characters.
     */
    static String decodeText(String encoded) {
        return MARKUP.matcher(encoded)
                .replaceAll(markup -> Matcher.quoteReplacement(resolveLabel(markup.group(1), markup.group(2))))
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&");
    }

    static String escapeText(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static String resolveLabel(String target, @Nullable String label) {
        char sigil = target.charAt(0);
        if (sigil != '@' && sigil != '#' && sigil != '!') {
            return requireNonNullElse(label, target);
        }
        String name = label == null || label.isEmpty() ? target.substring(1) : label.replaceFirst("^@", "");
        return (sigil == '#' ? "#" : "@") + name;
    }
}
