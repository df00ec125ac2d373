package dev.sluice.chatops.grammar;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tokenizes a command line and normalizes what chat clients and autocorrect insert: Unicode spaces, invisible
 * characters, typographic dashes and quotes, and formatting marks. Quoted text is not normalized.
 */
final class CommandLexer {
    private static final String DOUBLE_QUOTES = "\"“”„‟«»″＂";
    private static final String SINGLE_QUOTES = "'‘’‚‛‹›′＇";
    private static final String SPACE = "\\s\\p{Z}\\u0085";
    private static final Pattern IS_SPACE = Pattern.compile("[" + SPACE + "]");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}`]");
    private static final Pattern OUTER_SPACE =
            Pattern.compile("^[" + SPACE + "\\p{Cf}]+|(?<![" + SPACE + "\\p{Cf}])[" + SPACE + "\\p{Cf}]+$");
    private static final Pattern FORMATTED = Pattern.compile("([*_~])(.+)\\1", Pattern.DOTALL);
    private static final Pattern OPTION = Pattern.compile("-{1,4}(\\p{L}[^=]*)(?:=(.*))?");
    private static final Pattern QUOTED_OPTION =
            Pattern.compile("[" + SPACE + "][\\p{Pd}−]{1,2}\\p{L}[\\p{L}\\p{Pd}_]*+(?:=|[" + SPACE
                    + "]++)(?:[\\w.]++=)?([" + DOUBLE_QUOTES + SINGLE_QUOTES + "])");

    private final String text;
    private int position;

    private CommandLexer(String text) {
        this.text = text;
    }

    static List<CommandToken> tokenize(String input) {
        String trimmed = OUTER_SPACE.matcher(input).replaceAll("");
        CommandLexer lexer = new CommandLexer(stripFormatting(trimmed));
        List<CommandToken> tokens = new ArrayList<>();
        while (lexer.position < lexer.text.length()) {
            lexer.readNextToken().ifPresent(tokens::add);
        }
        return TokenMerger.mergeTokens(tokens);
    }

    private Optional<CommandToken> readNextToken() {
        StringBuilder unquoted = new StringBuilder();
        for (; position < text.length() && !isSpace(position); position++) {
            String next = text.substring(position, position + 1);
            boolean mayQuote = unquoted.isEmpty() || unquoted.charAt(unquoted.length() - 1) == '=';
            if (mayQuote && (DOUBLE_QUOTES + SINGLE_QUOTES).contains(next)) {
                return Optional.of(createToken(normalizeDashes(unquoted.toString()), readQuotedText()));
            }
            if (!INVISIBLE.matcher(next).matches()) {
                unquoted.append(next);
            }
        }
        position++;
        return unquoted.isEmpty()
                ? Optional.empty()
                : Optional.of(createToken(stripFormatting(normalizeDashes(unquoted.toString())), null));
    }

    private static CommandToken createToken(String unquoted, @Nullable String quoted) {
        Matcher option = OPTION.matcher(unquoted);
        String quotedSuffix = requireNonNullElse(quoted, "");
        if (!option.matches()) {
            return new CommandToken(null, unquoted + quotedSuffix, quoted != null);
        }
        String name = option.group(1).toLowerCase(Locale.ROOT).replaceAll("[-_]+", "-");
        return new CommandToken(
                name, option.group(2) == null ? null : stripFormatting(option.group(2)) + quotedSuffix, quoted != null);
    }

    /**
     * Reads and returns the text up to the closing quote that ends a token. Apostrophes and nested pairs of quotes are
     * part of the text.
     */
    private String readQuotedText() {
        int start = position++;
        char opening = text.charAt(start);
        String equivalentQuotes = DOUBLE_QUOTES.indexOf(opening) >= 0 ? DOUBLE_QUOTES : SINGLE_QUOTES;
        // A pair of straight quotes implies no autocorrect, so typographic quotes between them are literal.
        String closingQuotes = opening == '"' && text.indexOf('"', position) >= 0 ? "\"" : equivalentQuotes;
        StringBuilder content = new StringBuilder();
        for (int depth = 0; position < text.length(); position++) {
            char next = text.charAt(position);
            if (opening == '"'
                    && next == '\\'
                    && position + 1 < text.length()
                    && "\"\\".indexOf(text.charAt(position + 1)) >= 0) {
                next = text.charAt(++position);
            } else if (closingQuotes.indexOf(next) >= 0) {
                boolean atTokenEnd = isTokenEnd(position + 1);
                if (atTokenEnd && (depth == 0 || !hasLaterQuote(closingQuotes))) {
                    rejectOptionInsideQuotes(text.substring(start, position++), closingQuotes);
                    return content.toString();
                }
                if (!atTokenEnd && (position == start + 1 || isSpace(position - 1))) {
                    depth++;
                } else if (depth > 0 && (atTokenEnd || !Character.isLetterOrDigit(text.charAt(position + 1)))) {
                    depth--;
                }
            }
            content.append(next);
        }
        throw RequestRejectedException.invalid(
                "The quote at %s is never closed. Example: --reason \"the database is slow\"."
                        .formatted(TextUtils.truncate(TextUtils.replaceUnprintable(text.substring(start)), 30)));
    }

    /**
     * Rejects {@code quoted} if an unclosed quote extends it to the opening quote of a later option. If that option
     * were a scope, ignoring it would apply the change to more jobs.
     */
    private static void rejectOptionInsideQuotes(String quoted, String closingQuotes) {
        if (QUOTED_OPTION.matcher(quoted).results().anyMatch(option -> closingQuotes.contains(option.group(1)))) {
            throw RequestRejectedException.invalid(
                    "The quote at %s is not closed before the next option. End it with a quote and a space."
                            .formatted(TextUtils.truncate(TextUtils.replaceUnprintable(quoted), 30)));
        }
    }

    private boolean hasLaterQuote(String closingQuotes) {
        return text.chars().skip(position + 1L).anyMatch(next -> closingQuotes.indexOf(next) >= 0);
    }

    private boolean isTokenEnd(int from) {
        int index = from;
        while (index < text.length()
                && INVISIBLE.matcher(text.substring(index, index + 1)).matches()) {
            index++;
        }
        return index == text.length() || isSpace(index);
    }

    private boolean isSpace(int index) {
        return IS_SPACE.matcher(text.substring(index, index + 1)).matches();
    }

    /** Converts dashes to hyphens. Autocorrect replaces two hyphens with an em dash and one with an en dash. */
    private static String normalizeDashes(String text) {
        return text.replaceAll("[—―]", "--").replaceAll("[\\p{Pd}−]", "-");
    }

    /** Removes the markers of bold, italic and strikethrough text. */
    private static String stripFormatting(String text) {
        String plain = text;
        for (int layer = 0; layer < 3; layer++) {
            Matcher formatted = FORMATTED.matcher(plain);
            // The underscores of a name such as __init__ are not italic markers.
            if (!formatted.matches() || plain.startsWith("__")) {
                break;
            }
            plain = formatted.group(2);
        }
        return plain;
    }
}
