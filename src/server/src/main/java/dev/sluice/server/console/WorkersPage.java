package dev.sluice.server.console;

import dev.sluice.control.common.Page;
import dev.sluice.control.fleet.RecentActivityStore;
import dev.sluice.control.fleet.WorkerActivity;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.SeriesKey;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.control.tokens.Session;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path(ConsoleSecurityFilter.ROOT + "/workers")
@Produces(ConsoleTemplates.HTML)
public class WorkersPage {
    private static final int MAX_WORKERS = 50;

    /** One row of the worker list. {@code recent} is null if the worker ran no job within the activity window. */
    public record WorkerRow(
            String name,
            List<ActiveControlView> controls,
            @Nullable WorkerActivity recent) {
        /** Returns the number of digits of the job count, a sort key that is stable across refreshes. */
        int getJobCountMagnitude() {
            return recent == null
                    ? 0
                    : String.valueOf(recent.succeeded() + recent.failed()).length();
        }

        /** Returns whether more than 5% of the recent jobs failed. */
        public boolean isFailing() {
            return recent != null && 19 * recent.failed() > recent.succeeded();
        }
    }

    /** The model of the worker list. {@code errors} has a message for each data source that is unavailable. */
    public record WorkerListView(List<WorkerRow> shown, int matching, int total, String match, List<String> errors) {}

    private final PageContextFactory contextFactory;
    private final EnvironmentStatusLoader statusLoader;
    private final RecentActivityStore activityStore;
    private final HistoryService historyService;
    private final TransactionRunner transactionRunner;

    WorkersPage(
            PageContextFactory contextFactory,
            EnvironmentStatusLoader statusLoader,
            RecentActivityStore activityStore,
            HistoryService historyService,
            TransactionRunner transactionRunner) {
        this.contextFactory = contextFactory;
        this.statusLoader = statusLoader;
        this.activityStore = activityStore;
        this.historyService = historyService;
        this.transactionRunner = transactionRunner;
    }

    @GET
    public String renderWorkers(
            @Context Session session, @RestQuery @Nullable String env, @RestQuery @Nullable String match) {
        PageContext context = contextFactory.createContext(session, env);
        NameFilter filter = NameFilter.of(match);
        PageSection<List<WorkerActivity>> recent = PageSection.tryLoad(() -> activityStore
                .listWorkers(context.getCaller(), context.environment(), Page.Request.UNLIMITED)
                .items());
        PageSection<List<String>> known = PageSection.tryLoadFromDatabase(
                transactionRunner,
                () -> historyService.listNames(context.getCaller(), context.environment(), SeriesKey.Kind.WORKER));
        List<WorkerRow> all =
                buildRows(known.orElse(List.of()), recent.orElse(List.of()), statusLoader.listActiveControls(context));
        List<WorkerRow> matching = all.stream()
                .filter(row -> filter.matchesName(row.name()))
                .sorted(Comparator.<WorkerRow, Boolean>comparing(
                                row -> row.controls().isEmpty())
                        .thenComparing(WorkerRow::isFailing, Comparator.reverseOrder())
                        .thenComparing(WorkerRow::getJobCountMagnitude, Comparator.reverseOrder()))
                .toList();
        return ConsoleTemplates.workers(
                        context,
                        new WorkerListView(
                                matching.stream().limit(MAX_WORKERS).toList(),
                                matching.size(),
                                all.size(),
                                filter.text(),
                                Stream.of(recent.error(), known.error())
                                        .filter(Objects::nonNull)
                                        .toList()))
                .render();
    }

    private static List<WorkerRow> buildRows(
            List<String> known, List<WorkerActivity> recent, List<ActiveControlView> all) {
        Map<String, WorkerActivity> activityByWorker =
                recent.stream().collect(Collectors.toMap(WorkerActivity::worker, worker -> worker));
        Map<String, List<ActiveControlView>> controls = all.stream()
                .sorted(Comparator.comparing(ActiveControlView::getBadgeLabel))
                .filter(control -> control.getTarget()
                        .equals(ControlTarget.ofWorker(control.getTarget().name())))
                .collect(Collectors.groupingBy(control -> control.getTarget().name()));
        return Stream.of(known, activityByWorker.keySet(), controls.keySet())
                .flatMap(Collection::stream)
                .distinct()
                .sorted()
                .map(name -> new WorkerRow(name, controls.getOrDefault(name, List.of()), activityByWorker.get(name)))
                .toList();
    }
}
