package dev.sluice.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.audit.AuditEntry;
import dev.sluice.control.audit.AuditFilter;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditSearchService;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.tokens.Session;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path(ConsoleSecurityFilter.ROOT + "/audit")
@Produces(ConsoleTemplates.HTML)
public class AuditPage {
    private static final int PAGE_SIZE = 50;
    private static final List<String> KINDS = Stream.concat(
                    Stream.of(ControlKind.values()).map(ControlKind::label),
                    Stream.of(AuditItem.ARCHIVE, "reminder", AuditItem.RESTORE, "silence", "token"))
            .distinct()
            .toList();

    /** One page of entries, and the raw values of the filter fields. */
    public record AuditView(
            Page<AuditEntryView> lines,
            boolean filtered,
            boolean newest,
            List<String> kinds,
            String kind,
            String text,
            String actor,
            String until) {}

    private final PageContextFactory contextFactory;
    private final AuditSearchService auditSearch;

    AuditPage(PageContextFactory contextFactory, AuditSearchService auditSearch) {
        this.contextFactory = contextFactory;
        this.auditSearch = auditSearch;
    }

    @GET
    public String renderAuditLog(
            @Context Session session,
            @RestQuery @Nullable String env,
            @RestQuery @Nullable String kind,
            @RestQuery @Nullable String text,
            @RestQuery @Nullable String actor,
            @RestQuery @Nullable String until,
            @RestQuery @Nullable String cursor) {
        PageContext context = contextFactory.createContext(session, env);
        AuditFilter filter =
                new AuditFilter(kind, null, text, actor, until == null ? null : parseEndOfDay(until), null, false);
        Page<AuditEntry> entries = auditSearch.searchEntries(
                context.getCaller(), context.environment(), filter, new Page.Request(cursor, PAGE_SIZE));
        return ConsoleTemplates.audit(
                        context,
                        new AuditView(
                                entries.map(AuditEntryView::of),
                                !filter.equals(AuditFilter.forObject(null, null)),
                                cursor == null,
                                KINDS,
                                requireNonNullElse(kind, ""),
                                requireNonNullElse(text, ""),
                                requireNonNullElse(actor, ""),
                                requireNonNullElse(until, "")))
                .render();
    }

    private static Instant parseEndOfDay(String input) {
        try {
            LocalDate day = LocalDate.parse(input.strip());
            if (day.getYear() >= 1970 && day.getYear() <= 9999) {
                return day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant();
            }
            throw RequestRejectedException.invalid(
                    "The year of " + TextUtils.quote(input) + " is not from 1970 to 9999.");
        } catch (DateTimeParseException _) {
            throw RequestRejectedException.invalid(TextUtils.quote(input) + " is not a day, such as 2027-01-31.");
        }
    }
}
