package dev.sluice.server.console;

import dev.sluice.control.common.Page;
import dev.sluice.control.fleet.ProcessRegistry;
import dev.sluice.control.fleet.ProcessStatus;
import dev.sluice.control.tokens.Session;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.util.Comparator;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path(ConsoleSecurityFilter.ROOT + "/fleet")
@Produces(ConsoleTemplates.HTML)
public class ProcessesPage {
    private static final int MAX_PROCESSES = 100;

    /**
     * The model of the process list. {@code total}, {@code outdated} and {@code disconnected} ignore the {@code match}
     * filter. {@code shown} lists disconnected and outdated processes first.
     */
    public record ProcessListView(
            long total, long outdated, long disconnected, long matching, List<ProcessStatus> shown, String match) {}

    private final PageContextFactory contextFactory;
    private final ProcessRegistry processRegistry;

    ProcessesPage(PageContextFactory contextFactory, ProcessRegistry processRegistry) {
        this.contextFactory = contextFactory;
        this.processRegistry = processRegistry;
    }

    @GET
    public String renderProcesses(
            @Context Session session, @RestQuery @Nullable String env, @RestQuery @Nullable String match) {
        PageContext context = contextFactory.createContext(session, env);
        NameFilter filter = NameFilter.of(match);
        List<ProcessStatus> processes = processRegistry
                .listProcesses(context.getCaller(), context.environment(), Page.Request.UNLIMITED)
                .items();
        List<ProcessStatus> matching = processes.stream()
                .filter(process -> filter.matchesName(process.name()))
                .sorted(Comparator.comparing(ProcessStatus::inTouch).thenComparing(ProcessStatus::current))
                .toList();
        return ConsoleTemplates.processes(
                        context,
                        new ProcessListView(
                                processes.size(),
                                processes.stream()
                                        .filter(process -> process.inTouch() && !process.current())
                                        .count(),
                                processes.stream()
                                        .filter(process -> !process.inTouch())
                                        .count(),
                                matching.size(),
                                matching.stream().limit(MAX_PROCESSES).toList(),
                                filter.text()))
                .render();
    }
}
