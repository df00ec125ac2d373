package dev.sluice.chatops.grammar;

import com.google.common.base.Splitter;
import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.CheckOverride;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.queues.store.ProgressListener;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed command with its context, as passed to the command's action. */
public record CommandInvocation(CommandContext context, ParseResult.ParsedCommand parsedCommand) {
    private static final Splitter COMMA_SPLITTER = Splitter.on(',').trimResults();

    public Caller getCaller() {
        return context.caller();
    }

    public CommandPrefix getPrefix() {
        return context.prefix();
    }

    public String getArgument(int index) {
        return parsedCommand.arguments().get(index);
    }

    public Optional<String> findArgument(int index) {
        return parsedCommand.arguments().stream().skip(index).findFirst();
    }

    public boolean hasOption(CommandOption option) {
        return parsedCommand.options().containsKey(option);
    }

    /** Returns the value of {@code option}. Rejects two distinct values as ambiguous. */
    public Optional<String> findValue(CommandOption option) {
        List<String> values = getValues(option).stream().distinct().toList();
        if (values.size() > 1) {
            throw RequestRejectedException.invalid("--%s is given twice, as %s and %s."
                    .formatted(option.name(), TextUtils.quote(values.get(0)), TextUtils.quote(values.get(1))));
        }
        return values.stream().findAny();
    }

    /** Returns the values of a repeatable option that takes a comma-separated list. */
    public List<String> getList(CommandOption option) {
        return hasOption(option) ? COMMA_SPLITTER.splitToList(String.join(",", getValues(option))) : List.of();
    }

    public ProgressListener getProgressListener() {
        return context.progress();
    }

    public String requireValue(CommandOption option) {
        return findValue(option)
                .filter(value -> !value.isBlank())
                .orElseThrow(() -> RequestRejectedException.invalid(
                        parsedCommand.command().name() + " needs " + option.formatUsage() + "."));
    }

    /** Returns the requested environment, or null for the caller's default. */
    public @Nullable String getEnvironment() {
        List<String> environmentNames = Stream.of(
                        getValues(CommonOptions.ENV).stream(),
                        Stream.of(CommonOptions.STAGING, CommonOptions.PRODUCTION)
                                .filter(this::hasOption)
                                .map(CommandOption::name),
                        Stream.ofNullable(context.environment()))
                .flatMap(Function.identity())
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
        if (environmentNames.size() > 1) {
            throw RequestRejectedException.invalid("The command names two environments, %s and %s."
                    .formatted(TextUtils.quote(environmentNames.get(0)), TextUtils.quote(environmentNames.get(1))));
        }
        return environmentNames.isEmpty() ? null : environmentNames.get(0);
    }

    public ChangeRequest toChangeRequest() {
        return new ChangeRequest(
                getCaller(),
                getEnvironment(),
                findValue(CommonOptions.REASON).orElse(null),
                findValue(CommonOptions.FOR).map(DurationFormat::parseTimer).orElse(null),
                Stream.of(CheckOverride.values())
                        .filter(override -> hasOption(CommonOptions.of(override)))
                        .collect(Collectors.toSet()),
                findValue(CommonOptions.IF_CHANGE)
                        .map(id -> NumberFormats.parseLong("A change's id", id, 1, Long.MAX_VALUE))
                        .orElse(null));
    }

    public JobScope parseScope() {
        JobScope scope = JobScope.ALL;
        for (CommandOption option : CommonOptions.ATTRIBUTES) {
            if (hasOption(option)) {
                List<String> attributeValues = getList(option);
                // Slack prefixes a user name with @.
                scope = scope.withAttribute(
                        option.name(),
                        option.name().equals("user")
                                ? attributeValues.stream()
                                        .map(name -> name.replaceFirst("^@", ""))
                                        .toList()
                                : attributeValues);
            }
        }
        for (String term : getValues(CommonOptions.WHERE)) {
            int separatorIndex = term.indexOf('=');
            if (separatorIndex < 0 || term.startsWith("=", separatorIndex + 1)) {
                throw RequestRejectedException.invalid("--where takes key=value, not " + TextUtils.quote(term) + ".");
            }
            List<String> attributeValues = COMMA_SPLITTER.splitToList(term.substring(separatorIndex + 1));
            if (attributeValues.stream().skip(1).anyMatch(value -> value.contains("="))) {
                throw RequestRejectedException.invalid(
                        "Give each attribute a --where of its own, not " + TextUtils.quote(term) + ".");
            }
            scope = scope.withAttribute(term.substring(0, separatorIndex), attributeValues);
        }
        return scope;
    }

    private List<String> getValues(CommandOption option) {
        return parsedCommand.options().getOrDefault(option, List.of());
    }
}
