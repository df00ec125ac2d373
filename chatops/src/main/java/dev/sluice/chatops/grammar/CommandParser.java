package dev.sluice.chatops.grammar;

import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Parses a command line into a command, its positional arguments and its options. */
public final class CommandParser {
    public static final int MAX_LENGTH = 20_000;

    /** The optional prefixes of a command, in the order in which they may appear. */
    private static final List<String> PREFIX_PATTERNS = List.of("/[\\w-]+|(\\./)?sluice", "gitlab", "run");

    private final Map<String, Command> commands = new TreeMap<>();
    private final Map<String, CommandOption> options = new HashMap<>();

    public CommandParser(List<Command> declarations) {
        for (Command command : declarations) {
            commands.put(command.name(), command);
            command.options().forEach(option -> options.put(option.name(), option));
        }
    }

    public Collection<Command> getCommands() {
        return commands.values();
    }

    /** Parses {@code text}. The message of a syntax error ends with an example that starts with {@code prefix}. */
    public ParseResult parse(String text, CommandPrefix prefix) {
        if (text.length() > MAX_LENGTH) {
            throw RequestRejectedException.invalid("The command has %s, and the limit is %s."
                    .formatted(
                            NumberFormats.formatCount(text.length(), "character"),
                            NumberFormats.formatInteger(MAX_LENGTH)));
        }
        List<String> positionals = new ArrayList<>();
        List<CommandToken> optionTokens = new ArrayList<>();
        partitionTokens(new ArrayDeque<>(CommandLexer.tokenize(text)), positionals, optionTokens);
        for (String prefixPattern : PREFIX_PATTERNS) {
            if (!positionals.isEmpty() && getKeyword(positionals, 0).matches(prefixPattern)) {
                positionals.remove(0);
            }
        }
        Optional<String> topic = findHelpTopic(positionals, optionTokens);
        if (topic.isPresent()) {
            return new ParseResult.HelpRequest(topic.get());
        }
        Command command = resolveCommand(positionals, prefix);
        try {
            return new ArgumentBinder(command)
                    .bindArguments(positionals.subList(command.getKeywords().size(), positionals.size()), optionTokens);
        } catch (RequestRejectedException exception) {
            throw withUsage(exception, command, prefix);
        }
    }

    /**
     * Appends the usage and an example of {@code command} to an invalid-input error. Returns other errors unchanged.
     */
    public static RequestRejectedException withUsage(
            RequestRejectedException exception, Command command, CommandPrefix prefix) {
        return exception.getErrorCode() != ErrorCode.INVALID
                ? exception
                : RequestRejectedException.invalid("%s\nUsage: %s\nExample: %s"
                        .formatted(
                                exception.getMessage(),
                                command.formatUsage(),
                                prefix.formatCommand(command.formatExample())));
    }

    /**
     * Partitions {@code remaining} into {@code positionals} and {@code optionTokens}. An option that requires a value
     * consumes the next token.
     */
    private void partitionTokens(
            Deque<CommandToken> remaining, List<String> positionals, List<CommandToken> optionTokens) {
        while (!remaining.isEmpty()) {
            CommandToken token = remaining.remove();
            CommandOption option = token.option() == null ? null : options.get(token.option());
            CommandToken next = remaining.peek();
            if (token.option() == null) {
                positionals.add(token.getValue());
            } else if (option != null
                    && option.example() != null
                    && token.text() == null
                    && next != null
                    && next.option() == null) {
                optionTokens.add(
                        new CommandToken(token.option(), remaining.remove().getValue(), next.quoted()));
            } else {
                optionTokens.add(token);
            }
        }
    }

    private Optional<String> findHelpTopic(List<String> positionals, List<CommandToken> optionTokens) {
        boolean helpRequested =
                optionTokens.stream().anyMatch(token -> "help".equals(token.option()) || "h".equals(token.option()));
        List<String> keywords = new ArrayList<>(IntStream.range(0, Math.min(positionals.size(), 3))
                .mapToObj(i -> getKeyword(positionals, i))
                .toList());
        // At index 2, "help" is a keyword only if it is the last positional argument.
        helpRequested |= (keywords.indexOf("help") < 2 || positionals.size() == 3) && keywords.remove("help");
        String firstKeyword = keywords.isEmpty() ? "" : keywords.getFirst();
        String twoKeywords = String.join(" ", keywords.subList(0, Math.min(2, keywords.size())));
        boolean isFamily = commands.values().stream()
                .anyMatch(command -> command.getFamily().equals(firstKeyword));
        if (keywords.isEmpty() || (isFamily && keywords.size() == 1 && !commands.containsKey(firstKeyword))) {
            return Optional.of(firstKeyword);
        }
        if (!helpRequested) {
            return Optional.empty();
        }
        return Optional.of(commands.containsKey(twoKeywords) ? twoKeywords : isFamily ? firstKeyword : "");
    }

    private Command resolveCommand(List<String> positionals, CommandPrefix prefix) {
        String first = getKeyword(positionals, 0);
        String twoKeywords = positionals.size() > 1 ? first + " " + getKeyword(positionals, 1) : first;
        Command command = commands.getOrDefault(twoKeywords, commands.get(first));
        if (command != null) {
            return command;
        }
        Set<String> families =
                commands.values().stream().map(Command::getFamily).collect(Collectors.toCollection(TreeSet::new));
        if (!families.contains(first)) {
            String suggestion = TextUtils.formatSuggestion(twoKeywords, commands.keySet());
            throw RequestRejectedException.invalid("There is no command %s.%s The commands are: %s.\nMore: %s"
                    .formatted(
                            TextUtils.quote(positionals.getFirst()),
                            suggestion.isEmpty() ? TextUtils.formatSuggestion(first, families) : suggestion,
                            String.join(", ", families),
                            prefix.formatCommand("help")));
        }
        List<String> siblings = commands.keySet().stream()
                .filter(name -> name.startsWith(first + " "))
                .toList();
        throw RequestRejectedException.invalid("There is no command %s.%s There are: %s.\nMore: %s"
                .formatted(
                        TextUtils.quote(twoKeywords),
                        TextUtils.formatSuggestion(twoKeywords, siblings),
                        String.join(", ", siblings),
                        prefix.formatCommand("help " + first)));
    }

    private static String getKeyword(List<String> positionals, int index) {
        return positionals.get(index).toLowerCase(Locale.ROOT);
    }
}
