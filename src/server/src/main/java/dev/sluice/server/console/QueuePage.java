package dev.sluice.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.alerts.Alert;
import dev.sluice.control.diagnosis.Diagnosis;
import dev.sluice.control.diagnosis.DiagnosisService;
import dev.sluice.control.history.HistoryService;
import dev.sluice.control.history.JobShares;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.control.tokens.Session;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path(ConsoleSecurityFilter.ROOT + "/queue")
@Produces(ConsoleTemplates.HTML)
public class QueuePage {
    /**
     * The model of the queue page.
     *
     * @param controls the controls on the queue, and on the workers that use it
     * @param sidekiqConfigured whether the server can access queued jobs in this environment
     */
    public record QueueView(
            String name,
            List<Alert> alerts,
            ActiveControlList controls,
            PageSection<QueueHistoryView> history,
            boolean sidekiqConfigured) {}

    /** The sections of the page that are derived from the queue's history. */
    public record QueueHistoryView(Diagnosis diagnosis, ChartSet charts, JobShares shares) {}

    private final PageContextFactory contextFactory;
    private final EnvironmentStatusLoader statusLoader;
    private final HistoryService historyService;
    private final DiagnosisService diagnosisService;
    private final RecentChangeFinder changeFinder;
    private final QueueStoreProvider queueStoreProvider;
    private final TransactionRunner transactionRunner;

    QueuePage(
            PageContextFactory contextFactory,
            EnvironmentStatusLoader statusLoader,
            HistoryService historyService,
            DiagnosisService diagnosisService,
            RecentChangeFinder changeFinder,
            QueueStoreProvider queueStoreProvider,
            TransactionRunner transactionRunner) {
        this.contextFactory = contextFactory;
        this.statusLoader = statusLoader;
        this.historyService = historyService;
        this.diagnosisService = diagnosisService;
        this.changeFinder = changeFinder;
        this.queueStoreProvider = queueStoreProvider;
        this.transactionRunner = transactionRunner;
    }

    @GET
    public String renderQueue(
            @Context Session session,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String name,
            @RestQuery @Nullable String span) {
        PageContext context = contextFactory.createContext(session, env);
        String queue = QueueStoreProvider.parseQueueName(requireNonNullElse(name, ""));
        TimeRange requestedRange = span == null ? null : TimeRange.parseRange(span);
        EnvironmentStatusLoader.EnvironmentStatus status = statusLoader.loadStatus(context);
        PageSection<QueueHistoryView> historySection =
                PageSection.tryLoadFromDatabase(transactionRunner, () -> loadHistory(context, queue, requestedRange));
        return ConsoleTemplates.queue(
                        context,
                        new QueueView(
                                queue,
                                status.getFiringAlerts().stream()
                                        .filter(alert -> alert.hasQueueSubject()
                                                && alert.subject().equals(queue))
                                        .toList(),
                                statusLoader.loadControlListForTargets(
                                        context,
                                        status.activeControls(),
                                        listTargets(
                                                queue,
                                                historySection.value() == null
                                                        ? List.of()
                                                        : historySection
                                                                .value()
                                                                .shares()
                                                                .parts())),
                                historySection,
                                queueStoreProvider.getEnvironments().contains(context.environment())))
                .render();
    }

    private QueueHistoryView loadHistory(PageContext context, String queue, @Nullable TimeRange requestedRange) {
        Diagnosis diagnosis = diagnosisService.diagnoseQueue(context.getCaller(), context.environment(), queue);
        Optional<Instant> onset = Optional.ofNullable(diagnosis.onset());
        TimeRange span = requestedRange != null
                ? requestedRange
                : TimeRange.selectContaining(onset.orElse(context.now()), context.now());
        Instant from = context.now().minus(span.getDuration());
        JobShares shares =
                historyService.getQueueShares(context.getCaller(), context.environment(), queue, span.getDuration());
        List<ChartMarker> markers = Stream.concat(
                        onset.map(ChartMarker::ofOnset).stream(),
                        RecentChangeFinder.toChartMarkers(
                                changeFinder.findChangesIncludingRoutes(context, listTargets(queue, shares.parts())),
                                from)
                                .stream())
                .sorted(Comparator.comparing(ChartMarker::at))
                .toList();
        return new QueueHistoryView(
                diagnosis,
                ChartSet.of(
                        span,
                        historyService.getQueueSeries(
                                context.getCaller(), context.environment(), queue, from, context.now()),
                        markers),
                shares);
    }

    private static List<ControlTarget> listTargets(String queue, List<JobShares.PartShare> workers) {
        return Stream.concat(
                        Stream.of(ControlTarget.ofQueue(queue)),
                        workers.stream().map(worker -> ControlTarget.ofWorker(worker.name())))
                .toList();
    }
}
