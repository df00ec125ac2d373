package dev.sluice.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.TextUtils;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.JobShares;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.control.tokens.Session;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.wire.Report;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path(ConsoleSecurityFilter.ROOT + "/worker")
@Produces(ConsoleTemplates.HTML)
public class WorkerPage {
    private static final int MAX_CHANGES = 5;

    public record WorkerView(
            String name, String runFlag, ActiveControlList controls, PageSection<WorkerHistoryView> history) {}

    /** The sections of the page that are derived from the worker's history and the audit log. */
    public record WorkerHistoryView(ChartSet charts, JobShares shares, List<AuditEntryView> changes) {}

    private final PageContextFactory contextFactory;
    private final EnvironmentStatusLoader statusLoader;
    private final HistoryService historyService;
    private final RecentChangeFinder changeFinder;
    private final TransactionRunner transactionRunner;

    WorkerPage(
            PageContextFactory contextFactory,
            EnvironmentStatusLoader statusLoader,
            HistoryService historyService,
            RecentChangeFinder changeFinder,
            TransactionRunner transactionRunner) {
        this.contextFactory = contextFactory;
        this.statusLoader = statusLoader;
        this.historyService = historyService;
        this.changeFinder = changeFinder;
        this.transactionRunner = transactionRunner;
    }

    @GET
    public String renderWorker(
            @Context Session session,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String name,
            @RestQuery @Nullable String span) {
        PageContext context = contextFactory.createContext(session, env);
        String worker =
                TextUtils.requireSingleLine("The worker's name", requireNonNullElse(name, ""), Report.MAX_NAME_LENGTH);
        TimeRange range = span == null ? TimeRange.FIFTEEN_MINUTES : TimeRange.parseRange(span);
        return ConsoleTemplates.worker(
                        context,
                        new WorkerView(
                                worker,
                                new FlagName(FlagKind.RUN, worker).toString(),
                                statusLoader.loadControlListForTargets(
                                        context,
                                        statusLoader.listActiveControls(context),
                                        List.of(ControlTarget.ofWorker(worker))),
                                PageSection.tryLoadFromDatabase(
                                        transactionRunner, () -> loadHistory(context, worker, range))))
                .render();
    }

    private WorkerHistoryView loadHistory(PageContext context, String worker, TimeRange span) {
        Instant from = context.now().minus(span.getDuration());
        List<AuditEntryView> recentChanges = changeFinder.findChanges(context, List.of(ControlTarget.ofWorker(worker)));
        return new WorkerHistoryView(
                ChartSet.of(
                        span,
                        historyService.getWorkerSeries(
                                context.getCaller(), context.environment(), worker, from, context.now()),
                        RecentChangeFinder.toChartMarkers(recentChanges, from)),
                historyService.getWorkerShares(context.getCaller(), context.environment(), worker, span.getDuration()),
                recentChanges.stream().limit(MAX_CHANGES).toList());
    }
}
