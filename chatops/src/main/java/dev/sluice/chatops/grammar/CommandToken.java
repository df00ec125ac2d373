package dev.sluice.chatops.grammar;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * One token of a command line.
 *
 * @param option the option name in lower case without dashes, or null for a positional token
 * @param text the token's text, or the text after an option's equals sign; null for an option without one
 * @param quoted whether the text was quoted, and is therefore not normalized
 */
record CommandToken(@Nullable String option, @Nullable String text, boolean quoted) {

    String getValue() {
        return requireNonNullElse(text, "");
    }

    boolean isUnquotedPositional() {
        return option == null && !quoted;
    }
}
