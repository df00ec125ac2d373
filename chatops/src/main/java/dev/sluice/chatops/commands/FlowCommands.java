package dev.sluice.chatops.commands;

import com.google.common.base.Splitter;
import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandOption;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.ChangeReplyFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.controls.DiversionService;
import dev.sluice.control.controls.FlowControlEditor;
import dev.sluice.control.controls.LimitService;
import dev.sluice.control.controls.PauseService;
import dev.sluice.control.controls.RouteService;
import dev.sluice.control.model.LimitPatch;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The commands for pauses, limits, routes and diversions. */
@Singleton
class FlowCommands implements CommandFamily {
    private static final CommandOption RATE =
            new CommandOption("rate", "50/s", "the maximum start rate; off removes any of these options");
    private static final CommandOption CONCURRENCY =
            new CommandOption("concurrency", "5", "the maximum number of concurrent jobs");
    private static final CommandOption ENQUEUE_RATE =
            new CommandOption("enqueue-rate", "100/s", "the maximum rate at which producers enqueue");
    private static final CommandOption MAX_BACKLOG =
            new CommandOption("max-backlog", "10000", "throttle producers while this many jobs are queued");
    private static final CommandOption BREAKER =
            new CommandOption("breaker", "50%", "defer the jobs while this percentage of them fails");
    private static final CommandOption PER =
            new CommandOption("per", "tenant", "apply the limits separately to each value of this attribute");
    private static final CommandOption BY = new CommandOption("by", "tenant", "the attribute that identifies a tenant");
    private static final CommandOption OVER =
            new CommandOption("over", "20000", "the backlog from which a tenant is diverted");
    private static final CommandOption TO =
            new CommandOption("to", "overflow", "the target queue; default: QUEUE_diverted");

    private final PauseService pauseService;
    private final LimitService limitService;
    private final RouteService routeService;
    private final DiversionService diversionService;
    private final ChangeReplyFormatter changeReplyFormatter;
    private final Clock clock;

    FlowCommands(
            PauseService pauseService,
            LimitService limitService,
            RouteService routeService,
            DiversionService diversionService,
            ChangeReplyFormatter changeReplyFormatter,
            Clock clock) {
        this.pauseService = pauseService;
        this.limitService = limitService;
        this.routeService = routeService;
        this.diversionService = diversionService;
        this.changeReplyFormatter = changeReplyFormatter;
        this.clock = clock;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                createChangeCommand(
                        "queue pause QUEUE",
                        List.of(),
                        "stop starting a queue's jobs",
                        "mailers --reason \"mail server is down\"",
                        invocation -> pauseService.pauseQueue(invocation.toChangeRequest(), invocation.getArgument(0))),
                createChangeCommand(
                        "queue resume QUEUE",
                        List.of(),
                        "resume a paused queue",
                        "mailers",
                        invocation ->
                                pauseService.resumeQueue(invocation.toChangeRequest(), invocation.getArgument(0))),
                createChangeCommand(
                        "limit set WORKER",
                        List.of(RATE, CONCURRENCY, ENQUEUE_RATE, MAX_BACKLOG, BREAKER, PER),
                        "throttle a worker across all processes; omitted options are unchanged",
                        "SlowWorker --rate 50/s --max-backlog 10000",
                        this::setLimit),
                createChangeCommand(
                        "limit delete WORKER",
                        List.of(),
                        "remove a worker's limit, with all its parts",
                        "SlowWorker",
                        invocation ->
                                limitService.deleteLimit(invocation.toChangeRequest(), invocation.getArgument(0))),
                createListCommand("limit list", "limit", "", limitService::listLimits),
                createChangeCommand(
                        "route set SELECTOR QUEUE",
                        List.of(),
                        "send new jobs that match to a queue",
                        "\"worker_name=ExportJob&tenant=acme\" bulk",
                        invocation -> routeService.setRoute(
                                invocation.toChangeRequest(), invocation.getArgument(0), invocation.getArgument(1))),
                createChangeCommand(
                        "route delete SELECTOR",
                        List.of(),
                        "remove a route",
                        "\"worker_name=ExportJob&tenant=acme\"",
                        invocation ->
                                routeService.deleteRoute(invocation.toChangeRequest(), invocation.getArgument(0))),
                createListCommand("route list", "route", ", of which the first match wins", routeService::listRoutes),
                createChangeCommand(
                        "divert set QUEUE",
                        List.of(BY, OVER, TO),
                        "divert a tenant to another queue whenever it floods a queue",
                        "default --by tenant --over 20000",
                        invocation -> diversionService.setDiversion(
                                invocation.toChangeRequest(),
                                invocation.getArgument(0),
                                invocation.requireValue(BY),
                                getOptionValue(invocation, OVER),
                                getOptionValue(invocation, TO))),
                createChangeCommand(
                        "divert delete QUEUE",
                        List.of(),
                        "stop watching a queue, and end its diversions",
                        "default",
                        invocation -> diversionService.deleteDiversion(
                                invocation.toChangeRequest(), invocation.getArgument(0))),
                createListCommand("divert list", "watched queue", "", diversionService::listDiversions));
    }

    private ChangeResult setLimit(CommandInvocation invocation) {
        return limitService.setLimit(
                invocation.toChangeRequest(),
                invocation.getArgument(0),
                new LimitPatch(
                        getOptionValue(invocation, RATE),
                        getOptionValue(invocation, CONCURRENCY),
                        getOptionValue(invocation, ENQUEUE_RATE),
                        getOptionValue(invocation, MAX_BACKLOG),
                        getOptionValue(invocation, BREAKER),
                        getOptionValue(invocation, PER)));
    }

    private Command createChangeCommand(
            String usage,
            List<CommandOption> specificOptions,
            String summary,
            String example,
            Function<CommandInvocation, ChangeResult> action) {
        List<String> usageTokens = Splitter.on(' ').splitToList(usage);
        return new Command(
                String.join(" ", usageTokens.subList(0, 2)),
                usageTokens.subList(2, usageTokens.size()),
                CommonOptions.concatOptions(specificOptions, List.of(CommonOptions.FOR), CommonOptions.CHANGE),
                summary,
                example,
                invocation -> changeReplyFormatter.formatReply(invocation.getPrefix(), action.apply(invocation)));
    }

    private interface ControlLister {
        FlowControlEditor.FlowControlPage<?> listControls(Caller caller, @Nullable String env, Page.Request page);
    }

    private Command createListCommand(String name, String noun, String orderDescription, ControlLister source) {
        return new Command(name, List.of(), CommonOptions.ENVIRONMENT, "list the " + noun + "s", "", invocation -> {
            FlowControlEditor.FlowControlPage<?> listing =
                    source.listControls(invocation.getCaller(), invocation.getEnvironment(), Page.Request.UNLIMITED);
            int count = listing.items().size();
            return Reply.of(
                            listing,
                            NumberFormats.formatCount(count, noun) + " in " + listing.environment()
                                    + (count == 0 ? "." : orderDescription + ":"))
                    .withItems(listing.items().stream().map(this::formatControl).toList());
        });
    }

    private String formatControl(FlowControlEditor.FlowControlView<?> control) {
        Instant now = clock.instant();
        return "• %s (%s, %s old%s)%s"
                .formatted(
                        TextUtils.capitalize(control.effect()),
                        control.owner().name(),
                        DurationFormat.formatBetween(control.since(), now),
                        control.expiresAt() == null
                                ? ""
                                : ", expires in " + DurationFormat.formatBetween(now, control.expiresAt()),
                        control.reason() == null ? "" : ". Reason: " + control.reason());
    }

    private static @Nullable String getOptionValue(CommandInvocation invocation, CommandOption option) {
        return invocation.findValue(option).orElse(null);
    }
}
