package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.ActivityFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.fleet.ProcessRegistry;
import dev.sluice.control.fleet.ProcessStatus;
import dev.sluice.control.fleet.QueueActivity;
import dev.sluice.control.fleet.RecentActivityStore;
import dev.sluice.control.fleet.WorkerActivity;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;

@Singleton
class WorkersCommand implements CommandFamily {
    /** The structured data of the {@code workers} reply. {@code items} contains the status of each process. */
    record ProcessOverview(List<ProcessStatus> items, List<WorkerActivity> outcomes, List<QueueActivity> queues) {}

    private final ProcessRegistry processRegistry;
    private final RecentActivityStore activityStore;
    private final EnvironmentRegistry environments;
    private final Clock clock;

    WorkersCommand(
            ProcessRegistry processRegistry,
            RecentActivityStore activityStore,
            EnvironmentRegistry environments,
            Clock clock) {
        this.processRegistry = processRegistry;
        this.activityStore = activityStore;
        this.environments = environments;
        this.clock = clock;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(new Command(
                "workers",
                List.of(),
                CommonOptions.ENVIRONMENT,
                "list the processes, whether they have the newest rules, and recent job outcomes",
                "",
                this::listProcesses));
    }

    private Reply listProcesses(CommandInvocation invocation) {
        String environment =
                environments.authorizeEnvironment(invocation.getCaller(), Permission.READ, invocation.getEnvironment());
        Page.Request allItems = Page.Request.UNLIMITED;
        ProcessOverview overview = new ProcessOverview(
                processRegistry
                        .listProcesses(invocation.getCaller(), environment, allItems)
                        .items(),
                activityStore
                        .listWorkers(invocation.getCaller(), environment, allItems)
                        .items(),
                activityStore
                        .listQueues(invocation.getCaller(), environment, allItems)
                        .items());
        Reply reply = formatProcesses(overview, environment);
        for (String line : ActivityFormatter.formatActivity(overview.outcomes(), overview.queues())) {
            reply = reply.withFooter(line);
        }
        return reply;
    }

    private Reply formatProcesses(ProcessOverview overview, String environment) {
        List<ProcessStatus> processes = overview.items();
        if (processes.isEmpty()) {
            return Reply.of(overview, "No processes are connected to " + environment + ".");
        }
        long upToDateCount = processes.stream().filter(ProcessStatus::current).count();
        return Reply.of(
                        overview,
                        "%s in %s, %s with the newest rules:"
                                .formatted(
                                        NumberFormats.formatCount(processes.size(), "process"),
                                        environment,
                                        NumberFormats.formatInteger(upToDateCount)))
                .withItems(processes.stream()
                        .sorted(Comparator.comparing(process -> process.current() && process.inTouch()))
                        .map(this::formatProcess)
                        .toList());
    }

    private String formatProcess(ProcessStatus process) {
        return "• %s: %s%s; ran %s, deferred %s, dropped %s"
                .formatted(
                        process.name(),
                        process.current() ? "up to date" : "behind",
                        process.inTouch()
                                ? ""
                                : ", last seen " + DurationFormat.formatBetween(process.seenAt(), clock.instant())
                                        + " ago",
                        NumberFormats.formatInteger(process.ran()),
                        NumberFormats.formatInteger(process.deferred()),
                        NumberFormats.formatInteger(process.dropped()));
    }
}
