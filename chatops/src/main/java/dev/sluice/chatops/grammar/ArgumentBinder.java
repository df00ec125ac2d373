package dev.sluice.chatops.grammar;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Validates positional arguments and options against a command's declaration. */
final class ArgumentBinder {
    /** A boolean option that also accepts the percentage as its value, as in {@code --actors=10}. */
    private static final String ACTORS = "actors";

    private final Command command;
    private final Map<CommandOption, List<String>> options = new LinkedHashMap<>();

    ArgumentBinder(Command command) {
        this.command = command;
    }

    ParseResult.ParsedCommand bindArguments(List<String> positionals, List<CommandToken> optionTokens) {
        List<String> arguments = new ArrayList<>(positionals);
        for (CommandToken token : optionTokens) {
            CommandOption option = getOption(requireNonNull(token.option()));
            if (option.example() != null && token.text() == null) {
                throw RequestRejectedException.invalid(
                        "--%s needs a value, such as %s.".formatted(option.name(), option.formatUsage()));
            }
            if (option.name().equals(ACTORS) && token.text() != null) {
                arguments.add(token.text());
            } else if (option.example() == null
                    && token.text() != null
                    && !token.text().equalsIgnoreCase("true")) {
                throw RequestRejectedException.invalid(
                        "--%s takes no value. Give it alone, or leave it out.".formatted(option.name()));
            }
            options.computeIfAbsent(option, _ -> new ArrayList<>())
                    .add(option.example() == null ? "" : token.getValue());
        }
        List<String> parameters = command.parameters();
        if (arguments.size() > parameters.size()) {
            throw RequestRejectedException.invalid("%s does not expect %s.%s"
                    .formatted(
                            command.name(),
                            TextUtils.quote(arguments.get(parameters.size())),
                            options.containsKey(CommonOptions.REASON)
                                    ? " A reason of several words goes in quotes."
                                    : ""));
        }
        if (arguments.size() < parameters.size()
                && !parameters.get(arguments.size()).startsWith("[")) {
            throw RequestRejectedException.invalid("%s also needs %s."
                    .formatted(
                            command.name(), String.join(" ", parameters.subList(arguments.size(), parameters.size()))));
        }
        return new ParseResult.ParsedCommand(command, arguments, options);
    }

    private CommandOption getOption(String name) {
        List<String> knownOptions =
                command.options().stream().map(option -> "--" + option.name()).toList();
        return command.options().stream()
                .filter(option -> option.name().equals(name))
                .findAny()
                .orElseThrow(() -> {
                    String suggestion = TextUtils.formatSuggestion("--" + name, knownOptions);
                    return RequestRejectedException.invalid("%s has no option %s.%s"
                            .formatted(
                                    command.name(),
                                    TextUtils.quote("--" + name),
                                    suggestion.isEmpty() && !knownOptions.isEmpty()
                                            ? " It has: " + String.join(", ", knownOptions) + "."
                                            : suggestion));
                });
    }
}
