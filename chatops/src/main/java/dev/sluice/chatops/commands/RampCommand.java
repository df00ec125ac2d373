package dev.sluice.chatops.commands;

import com.google.common.base.Splitter;
import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandOption;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.ChangeReplyFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.controls.RampService;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.model.RampPlan;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
class RampCommand implements CommandFamily {
    private static final CommandOption EVERY = new CommandOption("every", "5m", "the duration of each step");
    private static final CommandOption MAX_ERROR_RATE =
            new CommandOption("max-error-rate", "5%", "set the flag to false if more of a step's jobs fail than this");

    private final RampService rampService;
    private final ChangeReplyFormatter changeReplyFormatter;

    RampCommand(RampService rampService, ChangeReplyFormatter changeReplyFormatter) {
        this.rampService = rampService;
        this.changeReplyFormatter = changeReplyFormatter;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(new Command(
                "feature ramp",
                List.of("NAME", "STEPS"),
                CommonOptions.concatOptions(
                        List.of(
                                EVERY,
                                MAX_ERROR_RATE,
                                FeatureCommands.ACTORS,
                                FeatureCommands.STICKY,
                                CommonOptions.FOR),
                        CommonOptions.CHANGE),
                "step a flag through percentages",
                "run_jobs_SlowWorker 10,50,100 --every 5m --max-error-rate 5%",
                this::startRamp));
    }

    private Reply startRamp(CommandInvocation invocation) {
        RampPlan plan = new RampPlan(
                Splitter.onPattern("[,;]")
                        .splitToStream(invocation.getArgument(1))
                        .map(NumberFormats::parsePercent)
                        .toList(),
                DurationFormat.parseTimer(invocation.requireValue(EVERY)).toMillis(),
                invocation
                        .findValue(MAX_ERROR_RATE)
                        .map(NumberFormats::parsePercent)
                        .orElse(null),
                invocation
                        .findValue(FeatureCommands.STICKY)
                        .map(JobScope::parseAttribute)
                        .orElse(null));
        return changeReplyFormatter.formatReply(
                invocation.getPrefix(),
                rampService.startRamp(
                        invocation.toChangeRequest(), FlagNameParser.parseFlagName(invocation.getArgument(0)), plan));
    }
}
