package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.AlertFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.alerts.AlertService;
import dev.sluice.control.alerts.SilenceService;
import dev.sluice.control.common.Page;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;

@Singleton
class AlertCommands implements CommandFamily {
    private final AlertService alertService;
    private final SilenceService silenceService;
    private final Clock clock;

    AlertCommands(AlertService alertService, SilenceService silenceService, Clock clock) {
        this.alertService = alertService;
        this.silenceService = silenceService;
        this.clock = clock;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                new Command(
                        "alert list",
                        List.of(),
                        CommonOptions.ENVIRONMENT,
                        "list the alerts that fire, each with its diagnosis and the command to try",
                        "",
                        this::listAlerts),
                new Command(
                        "alert silence",
                        List.of("NAME"),
                        CommonOptions.concatOptions(List.of(CommonOptions.FOR), CommonOptions.AUDITED),
                        "suppress the notifications of an alert or a kind of alert; --for defaults to 1h",
                        "queue-size:mailers --for 1h",
                        invocation -> AlertFormatter.formatSilenced(
                                silenceService.createSilence(invocation.toChangeRequest(), invocation.getArgument(0)),
                                invocation.getPrefix())),
                new Command(
                        "alert unsilence",
                        List.of("NAME"),
                        CommonOptions.AUDITED,
                        "end a silence early",
                        "queue-size:mailers",
                        invocation -> AlertFormatter.formatSilenceRemoved(silenceService.removeSilence(
                                invocation.toChangeRequest(), invocation.getArgument(0)))));
    }

    private Reply listAlerts(CommandInvocation invocation) {
        return AlertFormatter.formatListing(
                alertService.listAlerts(invocation.getCaller(), invocation.getEnvironment(), Page.Request.UNLIMITED),
                invocation.getPrefix(),
                clock.instant());
    }
}
