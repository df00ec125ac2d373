package dev.sluice.chatops.commands;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.chatops.replies.ReplyButton;
import dev.sluice.control.changes.ProductionChannelPolicy;
import dev.sluice.control.diagnosis.Diagnosis;
import dev.sluice.control.diagnosis.DiagnosisService;
import jakarta.inject.Singleton;
import java.util.List;

/** The {@code queue why} command. */
@Singleton
class DiagnosisCommand implements CommandFamily {

    private final DiagnosisService diagnosisService;
    private final ProductionChannelPolicy channelPolicy;

    DiagnosisCommand(DiagnosisService diagnosisService, ProductionChannelPolicy channelPolicy) {
        this.diagnosisService = diagnosisService;
        this.channelPolicy = channelPolicy;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(new Command(
                "queue why",
                List.of("QUEUE"),
                CommonOptions.ENVIRONMENT,
                "diagnose why a queue is growing, and suggest a command",
                "default",
                this::diagnoseQueue));
    }

    private Reply diagnoseQueue(CommandInvocation invocation) {
        Diagnosis diagnosis = diagnosisService.diagnoseQueue(
                invocation.getCaller(), invocation.getEnvironment(), invocation.getArgument(0));
        Reply reply = Reply.of(diagnosis, diagnosis.summary())
                .withItems(
                        diagnosis.evidence().stream().map(line -> "• " + line).toList())
                .withFooter(requireNonNullElse(diagnosis.advice(), ""));
        if (diagnosis.command() == null) {
            return reply;
        }
        String command = diagnosis.command() + " --env " + diagnosis.environment();
        Reply replyWithCommand =
                reply.withFooter("Try: " + invocation.getPrefix().formatCommand(command));
        // This command runs in any channel, and button clicks bypass the channel policy, so the button is added only if
        // channelPolicy allows the caller.
        return channelPolicy.isAllowed(invocation.getCaller(), diagnosis.environment())
                ? replyWithCommand.withButton(new ReplyButton("Try it", command, false))
                : replyWithCommand;
    }
}
