package dev.sluice.server.console;

import dev.sluice.control.alerts.Alert;
import dev.sluice.control.controls.LockService;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.control.tokens.Session;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.util.Comparator;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Renders the overview, with firing alerts and active controls, and the queue list. */
@Path(ConsoleSecurityFilter.ROOT)
@Produces(ConsoleTemplates.HTML)
public class OverviewPages {
    private static final int MAX_ALERTS = 10;
    private static final int MAX_OVERVIEW_QUEUES = 12;
    private static final int MAX_LISTED_QUEUES = 60;

    /**
     * The model of the overview page. {@code alerts} contains at most {@code MAX_ALERTS} firing alerts, with silenced
     * alerts last.
     */
    public record OverviewView(
            EnvironmentStatusLoader.EnvironmentStatus status,
            ActiveControlList controls,
            List<Alert> alerts,
            PageSection<LockService.LockView> lock,
            PageSection<QueueCardLoader.QueueCardList> queues) {}

    public record QueueListView(PageSection<QueueCardLoader.QueueCardList> queues, String match) {}

    private final PageContextFactory contextFactory;
    private final EnvironmentStatusLoader statusLoader;
    private final QueueCardLoader cardLoader;
    private final LockService lockService;
    private final TransactionRunner transactionRunner;

    OverviewPages(
            PageContextFactory contextFactory,
            EnvironmentStatusLoader statusLoader,
            QueueCardLoader cardLoader,
            LockService lockService,
            TransactionRunner transactionRunner) {
        this.contextFactory = contextFactory;
        this.statusLoader = statusLoader;
        this.cardLoader = cardLoader;
        this.lockService = lockService;
        this.transactionRunner = transactionRunner;
    }

    @GET
    public String renderOverview(@Context Session session, @RestQuery @Nullable String env) {
        PageContext context = contextFactory.createContext(session, env);
        EnvironmentStatusLoader.EnvironmentStatus status = statusLoader.loadStatus(context);
        return ConsoleTemplates.overview(
                        context,
                        new OverviewView(
                                status,
                                statusLoader.loadControlList(context, status.activeControls()),
                                status.getFiringAlerts().stream()
                                        .sorted(Comparator.comparing(alert -> alert.silencedUntil() != null))
                                        .limit(MAX_ALERTS)
                                        .toList(),
                                PageSection.tryLoadFromDatabase(
                                        transactionRunner,
                                        () -> lockService.getLock(context.getCaller(), context.environment())),
                                loadQueueCards(context, status, NameFilter.of(null), MAX_OVERVIEW_QUEUES)))
                .render();
    }

    @GET
    @Path("queues")
    public String renderQueues(
            @Context Session session, @RestQuery @Nullable String env, @RestQuery @Nullable String match) {
        PageContext context = contextFactory.createContext(session, env);
        NameFilter filter = NameFilter.of(match);
        return ConsoleTemplates.queues(
                        context,
                        new QueueListView(
                                loadQueueCards(context, statusLoader.loadStatus(context), filter, MAX_LISTED_QUEUES),
                                filter.text()))
                .render();
    }

    private PageSection<QueueCardLoader.QueueCardList> loadQueueCards(
            PageContext context, EnvironmentStatusLoader.EnvironmentStatus status, NameFilter match, int limit) {
        return PageSection.tryLoadFromDatabase(
                transactionRunner,
                () -> cardLoader.loadCards(context, status.getFiringAlerts(), status.activeControls(), match, limit));
    }
}
