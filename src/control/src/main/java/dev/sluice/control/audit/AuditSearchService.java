package dev.sluice.control.audit;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Stopwatch;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.Intervals;
import dev.sluice.control.common.Page;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches the audit log, newest first. */
@Singleton
public class AuditSearchService {
    private static final int FETCH_SIZE = 32;
    private static final int MAX_PAGE_CHARACTERS = 2_000_000;

    private final AuditRepository auditRepository;
    private final Duration searchTimeout;
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactions;

    AuditSearchService(
            AuditRepository auditRepository,
            Intervals intervals,
            EnvironmentRegistry environments,
            TransactionRunner transactions) {
        this.auditRepository = auditRepository;
        this.searchTimeout = intervals.auditSearchTimeout();
        this.environments = environments;
        this.transactions = transactions;
    }

    public Page<AuditEntry> listEntries(
            Caller caller, @Nullable String env, @Nullable String kind, @Nullable String name, Page.Request page) {
        return searchEntries(caller, env, AuditFilter.forObject(kind, name), page);
    }

    /**
     * Returns one page of the entries that match the unvalidated filter {@code input}. A text or actor search stops
     * after a timeout, so a page may be short or empty and still have a next cursor.
     */
    public Page<AuditEntry> searchEntries(Caller caller, @Nullable String env, AuditFilter input, Page.Request page) {
        boolean flagsOnly = ControlKind.FLAG.label().equals(input.kind());
        String environment =
                environments.authorizeEnvironment(caller, flagsOnly ? Permission.READ_FLAGS : Permission.READ, env);
        long beforeId = page.parseCursor(Long.MAX_VALUE);
        AuditFilter filter = input.normalize();
        boolean includeGlobal = caller.canAccess(null) && !flagsOnly;
        PageBuilder builder = new PageBuilder(environment, includeGlobal, filter, page);
        return transactions.callInTransaction(() -> builder.buildPage(beforeId));
    }

    /** Collects the entries of one page. */
    private final class PageBuilder {
        private final List<AuditEntry> entries = new ArrayList<>();
        private final String environment;
        private final boolean includeGlobal;
        private final AuditFilter filter;
        private final Page.Request page;
        private long characters;

        PageBuilder(String environment, boolean includeGlobal, AuditFilter filter, Page.Request page) {
            this.environment = environment;
            this.includeGlobal = includeGlobal;
            this.filter = filter;
            this.page = page;
        }

        Page<AuditEntry> buildPage(long beforeId) {
            if (filter.hasExactKey()) {
                return addEntries(AuditIdRange.ofAllBefore(beforeId))
                        ? toLastPage()
                        : toPageWithCursor(entries.getLast().id());
            }
            if (filter.hasSubstringTerm()) {
                auditRepository.disableGenericPlans();
            }
            Stopwatch stopwatch = Stopwatch.createStarted();
            AuditIdRange allIds = auditRepository.getIdRange();
            // Runs one query per block of ids, so that no query reaches the socket timeout, regardless of the table
            // size.
            long end = Math.min(beforeId, allIds.end());
            while (end > allIds.start()) {
                AuditIdRange block = AuditIdRange.ofBlockBefore(end);
                if (!addEntries(block)) {
                    return toPageWithCursor(entries.getLast().id());
                }
                end = block.start();
                if (end > allIds.start()
                        && filter.hasSubstringTerm()
                        && stopwatch.elapsed().compareTo(searchTimeout) >= 0) {
                    return toPageWithCursor(end);
                }
            }
            return toLastPage();
        }

        private Page<AuditEntry> toPageWithCursor(long cursor) {
            return new Page<>(entries, Long.toString(cursor));
        }

        private Page<AuditEntry> toLastPage() {
            return new Page<>(entries, null);
        }

        /**
         * Adds the matching entries in the range {@code ids}, and returns whether all of them fit in the page. An entry
         * contains a flag's state before and after the change, so the page is also limited by {@code
         * MAX_PAGE_CHARACTERS}.
         */
        private boolean addEntries(AuditIdRange ids) {
            long before = ids.end();
            while (true) {
                int rows = Math.min(FETCH_SIZE, page.getFetchSize() - entries.size());
                List<AuditEntry> batch = auditRepository.findMatching(
                        environment, includeGlobal, filter, new AuditIdRange(ids.start(), before), rows);
                for (AuditEntry entry : batch) {
                    if (entries.size() == page.limit() || characters > MAX_PAGE_CHARACTERS) {
                        return false;
                    }
                    entries.add(entry);
                    before = entry.id();
                    characters += nullToEmpty(entry.before()).length()
                            + nullToEmpty(entry.after()).length();
                }
                if (batch.size() < rows) {
                    return true;
                }
            }
        }
    }
}
