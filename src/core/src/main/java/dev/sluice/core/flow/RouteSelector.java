package dev.sluice.core.flow;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A parsed route expression in GitLab's syntax: {@code *}, or terms such as {@code a=x,y} and {@code a!=x}, joined by
 * {@code &} and {@code |}. AND has higher precedence, and parentheses are not supported.
 *
 * @param alternatives a job matches if it satisfies every term of any alternative; {@code *} is one alternative with no
 *     terms
 */
public record RouteSelector(List<List<SelectorTerm>> alternatives) {
    public static final int MAX_LENGTH = 1000;
    public static final String WORKER = "worker_name";
    public static final String QUEUE = "queue";

    /** An attribute whose value is a comma-separated list, of which any element may match. */
    private static final String TAGS = "tags";

    private static final Pattern TERM_PATTERN = Pattern.compile("([^=!]*)(!?=)(.*)", Pattern.DOTALL);
    private static final Pattern ILLEGAL_VALUE_CHARACTER = Pattern.compile("[=()*\"'\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");

    /** One comparison. A job without {@code attribute} matches none of the {@code values}. */
    public record SelectorTerm(String attribute, boolean negated, List<String> values) {
        boolean matches(String worker, String queue, Map<String, String> attributes) {
            String actual = switch (attribute) {
                case WORKER -> worker;
                case QUEUE -> queue;
                default -> attributes.get(attribute);
            };
            boolean hasValue = actual != null
                    && (attribute.equals(TAGS)
                            ? splitAndStrip(actual, ",").anyMatch(values::contains)
                            : values.contains(actual));
            return hasValue != negated;
        }

        @Override
        public String toString() {
            return attribute + (negated ? "!=" : "=") + String.join(",", values);
        }
    }

    /** Parses {@code text}, or throws an {@link IllegalArgumentException} with a message for the user. */
    public static RouteSelector parse(String text) {
        return parse(text, UnaryOperator.identity());
    }

    /** Parses {@code text}, converting each attribute name to its canonical form with {@code normalizer}. */
    public static RouteSelector parse(String text, UnaryOperator<String> normalizer) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("it has more than " + MAX_LENGTH + " characters");
        }
        if (text.strip().equals("*")) {
            return new RouteSelector(List.of(List.of()));
        }
        RouteSelector selector = new RouteSelector(splitAndStrip(text, "\\|")
                .map(alternative -> splitAndStrip(alternative, "&")
                        .map(term -> parseTerm(term, normalizer))
                        .toList())
                .toList());
        if (selector.toString().length() > MAX_LENGTH) {
            throw new IllegalArgumentException("it has more than " + MAX_LENGTH + " characters in canonical form");
        }
        return selector;
    }

    public boolean matches(String worker, String queue, Map<String, String> attributes) {
        for (List<SelectorTerm> terms : alternatives) {
            if (matchesAllTerms(terms, worker, queue, attributes)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the canonical form, under which the route is stored. */
    @Override
    public String toString() {
        return alternatives.stream()
                .map(terms -> terms.isEmpty()
                        ? "*"
                        : terms.stream().map(SelectorTerm::toString).collect(Collectors.joining("&")))
                .collect(Collectors.joining("|"));
    }

    private static boolean matchesAllTerms(
            List<SelectorTerm> terms, String worker, String queue, Map<String, String> attributes) {
        for (SelectorTerm term : terms) {
            if (!term.matches(worker, queue, attributes)) {
                return false;
            }
        }
        return true;
    }

    private static SelectorTerm parseTerm(String text, UnaryOperator<String> normalizer) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("a term is missing; join terms with a single & or |");
        }
        Matcher term = TERM_PATTERN.matcher(text);
        if (!term.matches()) {
            throw new IllegalArgumentException(
                    "each term must be attribute=value or attribute!=value, and * cannot be combined with a term");
        }
        List<String> values = splitAndStrip(term.group(3), ",").distinct().toList();
        if (values.contains("")) {
            throw new IllegalArgumentException("a value is empty");
        }
        if (values.stream()
                .anyMatch(value -> ILLEGAL_VALUE_CHARACTER.matcher(value).find())) {
            throw new IllegalArgumentException(
                    "a value cannot contain =, *, quotes, parentheses or line breaks; terms are joined by & or |");
        }
        return new SelectorTerm(
                normalizeAttribute(term.group(1).strip(), normalizer),
                term.group(2).equals("!="),
                values);
    }

    private static String normalizeAttribute(String rawName, UnaryOperator<String> normalizer) {
        if (!JobAttributes.isValidName(rawName)) {
            throw new IllegalArgumentException(
                    "a term starts with an attribute's name, such as worker_name, queue or tenant, and has no parentheses");
        }
        return switch (rawName.toLowerCase(Locale.ROOT)) {
            case WORKER, "worker", "worker_class" -> WORKER;
            case QUEUE, "name" -> QUEUE;
            case TAGS -> TAGS;
            default -> {
                String canonicalName = normalizer.apply(rawName);
                yield canonicalName.equals(rawName) ? rawName : normalizeAttribute(canonicalName, normalizer);
            }
        };
    }

    private static Stream<String> splitAndStrip(String text, String separator) {
        return Stream.of(text.split(separator, -1)).map(String::strip);
    }
}
