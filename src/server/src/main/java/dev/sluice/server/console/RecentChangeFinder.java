package dev.sluice.server.console;

import dev.sluice.control.audit.AuditFilter;
import dev.sluice.control.audit.AuditSearchService;
import dev.sluice.control.common.Page;
import dev.sluice.control.model.ControlKind;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds the audit entries for a set of queues and workers. */
@Singleton
class RecentChangeFinder {
    private static final Page.Request FIRST_PAGE = new Page.Request(null, 30);

    private final AuditSearchService auditSearch;

    RecentChangeFinder(AuditSearchService auditSearch) {
        this.auditSearch = auditSearch;
    }

    /** Returns the latest changes to the controls or queued jobs of {@code targets}, newest first. */
    List<AuditEntryView> findChanges(PageContext context, List<ControlTarget> targets) {
        return searchLatest(
                context,
                AuditFilter.forNames(targets.stream()
                        .flatMap(ControlTarget::streamAuditNames)
                        .toList()));
    }

    /** Returns the latest changes to {@code targets} and to all routes, since any route can affect any queue. */
    List<AuditEntryView> findChangesIncludingRoutes(PageContext context, List<ControlTarget> targets) {
        return Stream.of(
                        findChanges(context, targets),
                        searchLatest(context, AuditFilter.forObject(ControlKind.ROUTE.label(), null)))
                .flatMap(List::stream)
                .sorted(Comparator.comparingLong(line -> -line.entry().id()))
                .limit(FIRST_PAGE.limit())
                .toList();
    }

    /** Returns a numbered marker for each change at or after {@code since}, oldest first. */
    static List<ChartMarker> toChartMarkers(List<AuditEntryView> newestFirst, Instant since) {
        List<ChartMarker> markers = new ArrayList<>();
        for (AuditEntryView line : newestFirst.reversed()) {
            if (!line.entry().at().isBefore(since)) {
                markers.add(new ChartMarker(line.entry().at(), String.valueOf(markers.size() + 1), line));
            }
        }
        return markers;
    }

    private List<AuditEntryView> searchLatest(PageContext context, AuditFilter filter) {
        return auditSearch
                .searchEntries(context.getCaller(), context.environment(), filter, FIRST_PAGE)
                .items()
                .stream()
                .map(AuditEntryView::of)
                .filter(line -> !line.after().isEmpty() || line.getArchiveId() != null)
                .toList();
    }
}
