package dev.sluice.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.chatops.replies.BulkOperationFormatter;
import dev.sluice.control.archive.ArchiveService;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.DeadSetService;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.control.queues.sidekiq.SidekiqAddress;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.control.tokens.Session;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Renders the dead set and the archives of bulk operations. */
@Path(ConsoleSecurityFilter.ROOT)
@Produces(ConsoleTemplates.HTML)
public class DeadSetPages {
    private static final int MAX_GROUPS = 100;
    private static final int ARCHIVE_PAGE_SIZE = 25;
    private static final Page.Request JOB_PAGE = new Page.Request(null, 5);
    private static final int MAX_PAYLOAD_LENGTH = 2_000;

    /** The dead jobs of one worker. Commands filter by worker, not by error class. */
    public record DeadJobGroup(String name, long jobs, List<DeadSetService.ErrorGroup> errors) {}

    /** The largest groups of the dead set, and the number of jobs outside those groups. */
    public record DeadSetSummaryView(
            DeadSetService.DeadSetSummary summary, List<DeadJobGroup> workers, long otherJobCount) {}

    /**
     * An archive formatted for display. {@code jobs} contains the payloads of the first jobs if the caller has the
     * permission {@code READ_PAYLOADS}.
     */
    public record ArchiveView(JobArchive archive, String description, List<String> lines, List<String> jobs) {
        public boolean isRestorable() {
            return archive.state() == JobArchive.ArchiveState.DONE
                    && archive.plan().verb().discardsJobs();
        }
    }

    /** The model of the dead set page. {@code dead} is null if the environment has no Sidekiq configured. */
    public record DeadSetView(
            @Nullable PageSection<DeadSetSummaryView> dead,
            String settingName,
            PageSection<Page<ArchiveView>> archives) {}

    private final PageContextFactory contextFactory;
    private final QueueStoreProvider queueStoreProvider;
    private final DeadSetService deadSetService;
    private final ArchiveService archiveService;
    private final TransactionRunner transactionRunner;

    DeadSetPages(
            PageContextFactory contextFactory,
            QueueStoreProvider queueStoreProvider,
            DeadSetService deadSetService,
            ArchiveService archiveService,
            TransactionRunner transactionRunner) {
        this.contextFactory = contextFactory;
        this.queueStoreProvider = queueStoreProvider;
        this.deadSetService = deadSetService;
        this.archiveService = archiveService;
        this.transactionRunner = transactionRunner;
    }

    @GET
    @Path("dead")
    public String renderDeadSet(
            @Context Session session, @RestQuery @Nullable String env, @RestQuery @Nullable String cursor) {
        PageContext context = contextFactory.createContext(session, env);
        String environment = context.environment();
        return ConsoleTemplates.dead(
                        context,
                        new DeadSetView(
                                queueStoreProvider.getEnvironments().contains(environment)
                                        ? PageSection.tryLoad(() -> groupByWorker(deadSetService.summarizeDeadSet(
                                                context.getCaller(), environment, ProgressListener.NONE)))
                                        : null,
                                SidekiqAddress.getVariableName(environment, "URL"),
                                PageSection.tryLoadFromDatabase(
                                        transactionRunner,
                                        () -> archiveService
                                                .listArchives(
                                                        context.getCaller(),
                                                        environment,
                                                        new Page.Request(cursor, ARCHIVE_PAGE_SIZE))
                                                .map(archive -> toArchiveView(archive, List.of())))))
                .render();
    }

    @GET
    @Path("archive")
    public String renderArchive(
            @Context Session session, @RestQuery @Nullable String env, @RestQuery @Nullable String id) {
        PageContext context = contextFactory.createContext(session, env);
        long archiveId = NumberFormats.parseLong("An archive's id", requireNonNullElse(id, ""), 1, Long.MAX_VALUE);
        JobArchive archive = archiveService.getArchive(context.getCaller(), context.environment(), archiveId);
        List<String> jobs = context.getCaller().role().hasPermission(Permission.READ_PAYLOADS)
                ? archiveService
                        .listJobs(context.getCaller(), archiveId, JOB_PAGE)
                        .map(job -> TextUtils.truncate(job.payload(), MAX_PAYLOAD_LENGTH))
                        .items()
                : List.of();
        return ConsoleTemplates.archive(context, toArchiveView(archive, jobs)).render();
    }

    private static ArchiveView toArchiveView(JobArchive archive, List<String> jobs) {
        return new ArchiveView(
                archive,
                BulkOperationFormatter.formatOperation(archive),
                BulkOperationFormatter.formatResult(archive),
                jobs);
    }

    private static DeadSetSummaryView groupByWorker(DeadSetService.DeadSetSummary summary) {
        List<DeadJobGroup> workers = summary.groups().stream()
                .collect(Collectors.groupingBy(DeadSetService.ErrorGroup::worker, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(worker -> new DeadJobGroup(
                        worker.getKey(),
                        worker.getValue().stream()
                                .mapToLong(DeadSetService.ErrorGroup::jobs)
                                .sum(),
                        worker.getValue()))
                .sorted(Comparator.comparingLong(DeadJobGroup::jobs).reversed())
                .limit(MAX_GROUPS)
                .toList();
        return new DeadSetSummaryView(
                summary,
                workers,
                summary.total() - workers.stream().mapToLong(DeadJobGroup::jobs).sum());
    }
}
