package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandOption;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.ChangeReplyFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.controls.FlagService;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.JobScope;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The {@code feature} commands that change a flag. */
@Singleton
class FeatureCommands implements CommandFamily {
    static final CommandOption ACTORS = CommandOption.ofSwitch(
            "actors", "a percentage of actors: of executions for a run flag, of job ids for a drop flag");
    static final CommandOption STICKY = new CommandOption(
            "sticky",
            "tenant",
            "a percentage of this attribute's values; jobs with the same value get the same result");

    private static final Set<String> TRUE_LITERALS = Set.of("true", "on", "yes", "enable", "enabled");
    private static final Set<String> FALSE_LITERALS = Set.of("false", "off", "no", "disable", "disabled");

    private final FlagService flagService;
    private final ChangeReplyFormatter changeReplyFormatter;

    FeatureCommands(FlagService flagService, ChangeReplyFormatter changeReplyFormatter) {
        this.flagService = flagService;
        this.changeReplyFormatter = changeReplyFormatter;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                new Command(
                        "feature set",
                        List.of("NAME", "true|false|PERCENT"),
                        CommonOptions.concatOptions(
                                List.of(ACTORS, STICKY, CommonOptions.FOR), CommonOptions.SCOPE, CommonOptions.CHANGE),
                        "set a flag; run_jobs_X false defers X's jobs, and drop_jobs_X true drops them",
                        "run_jobs_SlowWorker 10 --actors",
                        this::setFlag),
                new Command(
                        "feature delete",
                        List.of("NAME"),
                        CommonOptions.CHANGE,
                        "remove a flag with all its overrides",
                        "run_jobs_SlowWorker",
                        invocation -> changeReplyFormatter.formatReply(
                                invocation.getPrefix(),
                                flagService.deleteFlag(
                                        invocation.toChangeRequest(),
                                        FlagNameParser.parseFlagName(invocation.getArgument(0))))));
    }

    private Reply setFlag(CommandInvocation invocation) {
        // In "set --actors 10 NAME" the value precedes the name.
        boolean swapped = invocation.hasOption(ACTORS)
                && NumberFormats.isPercentSyntax(invocation.getArgument(0))
                && !NumberFormats.isPercentSyntax(invocation.getArgument(1));
        FlagName name = FlagNameParser.parseFlagName(invocation.getArgument(swapped ? 1 : 0));
        JobScope scope = invocation.parseScope();
        return changeReplyFormatter.formatReply(
                invocation.getPrefix(),
                flagService.setFlag(
                        invocation.toChangeRequest(),
                        name,
                        scope,
                        parseValue(invocation, invocation.getArgument(swapped ? 0 : 1), scope)));
    }

    private static FlagValue parseValue(CommandInvocation invocation, String input, JobScope scope) {
        String normalized = input.strip().toLowerCase(Locale.ROOT);
        if (TRUE_LITERALS.contains(normalized) || FALSE_LITERALS.contains(normalized)) {
            if (invocation.hasOption(STICKY)) {
                throw RequestRejectedException.invalid("--sticky goes with a percentage, not with " + normalized
                        + ". For some jobs only, give a scope such as --tenant acme.");
            }
            return FlagValue.of(TRUE_LITERALS.contains(normalized));
        }
        if (!NumberFormats.isPercentSyntax(normalized)) {
            throw RequestRejectedException.invalid(
                    "A flag's value is true, false or a percentage, not " + TextUtils.quote(input) + ".");
        }
        FlagValue value = new FlagValue(
                NumberFormats.parsePercent(normalized),
                invocation.findValue(STICKY).map(JobScope::parseAttribute).orElse(null));
        if (value.hasPercentage()
                && scope.matchesAllJobs()
                && !invocation.hasOption(ACTORS)
                && !invocation.hasOption(STICKY)) {
            throw RequestRejectedException.invalid(
                    "A percentage needs --actors, or --sticky and an attribute, to say what it is a percentage of.");
        }
        return value;
    }
}
