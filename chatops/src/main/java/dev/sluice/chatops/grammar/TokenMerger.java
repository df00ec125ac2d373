package dev.sluice.chatops.grammar;

import dev.sluice.control.common.DurationFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Merges tokens that form one value: {@code 10 %}, {@code 2 hours}, {@code 1h 30m}, {@code 50 per second}, {@code a,
 * b}, {@code k = v} and {@code a=b & c=d}.
 */
final class TokenMerger {
    private static final Pattern AMOUNT = Pattern.compile("(\\d[\\d.,]*)?([a-zA-Z]*)");
    private static final Set<String> TIME_OPTIONS = Set.of("for", "every", "older-than");
    private static final Set<String> RATE_OPTIONS = Set.of("rate", "enqueue-rate");
    private static final Pattern RATE_PART = Pattern.compile("(?i)jobs?|per|an?|(jobs?)?/.*");

    private final List<CommandToken> tokens;
    private int position;

    private TokenMerger(List<CommandToken> tokens) {
        this.tokens = tokens;
    }

    static List<CommandToken> mergeTokens(List<CommandToken> tokens) {
        TokenMerger merger = new TokenMerger(tokens);
        List<CommandToken> merged = new ArrayList<>();
        while (merger.position < tokens.size()) {
            merged.add(merger.readNextToken());
        }
        return merged;
    }

    private CommandToken readNextToken() {
        CommandToken token = tokens.get(position++);
        boolean isRate = token.option() != null && RATE_OPTIONS.contains(token.option());
        boolean isDuration = isRate || (token.option() != null && TIME_OPTIONS.contains(token.option()));
        if (token.text() == null && getUnquotedText(position).equals("=")) {
            position++;
        }
        if (token.quoted()
                || (token.text() == null
                        && !(isDuration && !getUnquotedText(position).isEmpty()))) {
            return token;
        }
        StringBuilder text =
                new StringBuilder(token.text() == null ? tokens.get(position++).getValue() : token.text());
        boolean quoted = false;
        while (!quoted
                && position < tokens.size()
                && tokens.get(position).option() == null
                && (isRate ? continuesRate(text) : isDuration ? continuesTime(text) : continuesValue(text))) {
            quoted = tokens.get(position).quoted();
            text.append(isDuration ? " " : "").append(tokens.get(position++).getValue());
        }
        return new CommandToken(token.option(), text.toString(), quoted);
    }

    private boolean continuesValue(CharSequence text) {
        String next = getUnquotedText(position);
        char last = getLastChar(text);
        return last == ','
                || last == '='
                || last == '&'
                || last == '|'
                || next.startsWith("&")
                || next.startsWith("|")
                || next.startsWith("!=")
                || next.startsWith(",")
                || next.startsWith("=")
                || (Character.isDigit(last) && next.matches("[%％],?"));
    }

    private boolean continuesRate(CharSequence text) {
        String next = getUnquotedText(position);
        boolean complete = Pattern.matches("(?i).*(/|\\b(per|an?) ).*\\p{L}", text) || Pattern.matches("\\D*", text);
        return !complete
                && (RATE_PART.matcher(next).matches() || DurationFormat.isUnit(next.replaceFirst("^\\d+", "")));
    }

    private boolean continuesTime(CharSequence text) {
        Matcher next = AMOUNT.matcher(getUnquotedText(position));
        if (!next.matches()) {
            return false;
        }
        boolean expectsUnit = Character.isDigit(getLastChar(text));
        if (next.group(1) == null) {
            return expectsUnit && DurationFormat.isUnit(next.group(2));
        }
        return !expectsUnit
                && DurationFormat.isUnit(next.group(2).isEmpty() ? getUnquotedText(position + 1) : next.group(2));
    }

    /** Returns the text of the token at {@code index}, or "" if it is an option, is quoted or is out of range. */
    private String getUnquotedText(int index) {
        return index < tokens.size() && tokens.get(index).isUnquotedPositional()
                ? tokens.get(index).getValue()
                : "";
    }

    private static char getLastChar(CharSequence text) {
        return text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
    }
}
