package dev.sluice.control.audit;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.model.Revision;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.StoredJson;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and appends to the {@code audit} table. Every method requires a transaction, and appending also requires the
 * write lock of {@code TransactionRunner}.
 */
@Singleton
public class AuditRepository {
    /** The next change id, and an environment's latest revision. */
    public record LogHead(long nextChangeId, Revision revision) {}

    private static final int IDS_SKIPPED_AFTER_RESTORE = 100_000;

    private static final String INSERT_SQL = """
            insert into audit (change_id, environment, revision, revision_id, at, actor_id, actor_name, door, action, kind,
                               name, before, after, reason, ignored_checks)
            values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, cast(? as jsonb), cast(? as jsonb), ?, ?)""";
    private static final String SELECT_SQL = """
            select id, change_id, environment, revision, revision_id, at, actor_id, actor_name, door, action, kind, name,
                   before, after, reason, ignored_checks
            from audit where\s""";

    private static final String HEAD_SQL = """
            select next_id, revision, revision_id
            from (select greatest(1, (select max(change_id) + 1 from audit),
                                  (select cast(extract(epoch from clock_timestamp() - at) * 10 as bigint)
                                   from audit order by id limit 1),
                                  (select max(change_id + cast(extract(epoch from clock_timestamp() - at) * 10 as bigint))
                                   from audit where kind = '%s')) as next_id) as ids
            left join (select revision, revision_id from audit where environment = ? and revision is not null
                       order by revision desc limit 1) as newest on true""".formatted(AuditItem.RESTORE);

    private final SqlExecutor sql;
    private final Clock clock;

    AuditRepository(SqlExecutor sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /** Records an action that changes no control, and returns its change id. */
    public long appendEntries(AuditContext auditContext, AuditItem... items) {
        long changeId = getHead("").nextChangeId();
        appendEntries(changeId, auditContext, null, clock.instant(), List.of(items));
        return changeId;
    }

    /**
     * Records a backup restore. Skips {@code IDS_SKIPPED_AFTER_RESTORE} change ids, because the lost changes may have
     * used ids above the time-based lower bound.
     */
    public void appendBackupRestore(AuditContext auditContext, AuditItem item) {
        appendEntries(
                getHead("").nextChangeId() + IDS_SKIPPED_AFTER_RESTORE,
                auditContext,
                null,
                clock.instant(),
                List.of(item));
    }

    public void appendEntries(
            long changeId, AuditContext auditContext, @Nullable Revision revision, Instant at, List<AuditItem> items) {
        for (AuditItem item : items) {
            sql.executeUpdate(
                    INSERT_SQL,
                    changeId,
                    auditContext.environment(),
                    revision == null ? null : revision.number(),
                    revision == null ? null : revision.id(),
                    at,
                    auditContext.caller().actor().id(),
                    auditContext.caller().actor().name(),
                    auditContext.caller().door().name(),
                    auditContext.action(),
                    item.kind(),
                    item.name(),
                    item.before() == null ? null : StoredJson.serialize(item.before()),
                    item.after() == null ? null : StoredJson.serialize(item.after()),
                    auditContext.reason(),
                    auditContext.ignoredChecks().toArray(String[]::new));
        }
    }

    /**
     * Returns the next change id and the latest revision of {@code environment}.
     *
     * <p>A change id is at least the log's age in tenths of a second. This prevents reuse of the ids that were lost in
     * a backup restore and still appear in earlier replies. After a restore has skipped ids, the lower bound increases
     * from the change id of the restore's entry, because a second restore may follow.
     */
    public LogHead getHead(String environment) {
        return sql.queryList(
                        HEAD_SQL,
                        row -> new LogHead(
                                row.getLong(1),
                                row.getString(3) == null
                                        ? Revision.INITIAL
                                        : new Revision(row.getLong(2), row.getString(3))),
                        environment)
                .getFirst();
    }

    /** Returns the entries whose revision is at least {@code revisionNumber}, oldest first. */
    public List<AuditEntry> findFromRevision(String environment, long revisionNumber) {
        return findWhere("environment = ? and revision >= ? order by revision, id", environment, revisionNumber);
    }

    /** Returns the latest {@code limit} control changes between {@code from} and {@code to}, newest first. */
    public List<AuditEntry> findChangesBetween(String environment, Instant from, Instant to, int limit) {
        return findWhere(
                "environment = ? and revision is not null and at between ? and ? order by at desc limit ?",
                environment,
                from,
                to,
                limit);
    }

    public boolean containsRevision(List<String> environments, Revision revision) {
        return revision.equals(Revision.INITIAL)
                || !sql.queryList(
                                "select from audit where environment = any(?) and revision = ? and revision_id = ?",
                                _ -> true,
                                environments.toArray(String[]::new),
                                revision.number(),
                                revision.id())
                        .isEmpty();
    }

    public List<AuditEntry> findByChangeId(long changeId) {
        return findWhere("change_id = ? order by id", changeId);
    }

    /** Returns the latest change by {@code actor} to a control or to jobs, in any of {@code environments}. */
    public Optional<AuditEntry> findLatestByActor(Actor actor, List<String> environments) {
        return findWhere(
                        "actor_id = ? and environment = any(?) and " + AuditFilter.IS_CHANGE_SQL
                                + " order by id desc limit 1",
                        actor.id(),
                        environments.toArray(String[]::new),
                        AuditItem.ARCHIVE)
                .stream()
                .findFirst();
    }

    public Optional<AuditEntry> findLatestByObject(String environment, String kind, String name) {
        return findMatching(
                        environment,
                        false,
                        AuditFilter.forObject(kind, name),
                        AuditIdRange.ofAllBefore(Long.MAX_VALUE),
                        1)
                .stream()
                .findFirst();
    }

    /** Returns up to 20 entries that precede {@code entry} and have the same kind and name, newest first. */
    public List<AuditEntry> findPreviousEntries(String environment, AuditEntry entry) {
        return findMatching(
                environment,
                false,
                AuditFilter.forObject(entry.kind(), entry.name()),
                AuditIdRange.ofAllBefore(entry.id()),
                20);
    }

    /** Returns the range from the lowest entry id to the highest, or an empty range if the log is empty. */
    AuditIdRange getIdRange() {
        return sql.queryList(
                        "select coalesce(min(id), 0), coalesce(max(id) + 1, 0) from audit",
                        row -> new AuditIdRange(row.getLong(1), row.getLong(2)))
                .getFirst();
    }

    /**
     * Makes PostgreSQL plan each query of this transaction for its parameter values, because the best index depends on
     * the search text.
     */
    void disableGenericPlans() {
        sql.execute("select set_config('plan_cache_mode', 'force_custom_plan', true)");
    }

    /**
     * Returns the matching entries in the range {@code ids}, newest first. {@code includeGlobal} adds entries that have
     * no environment. Unless {@code filter} has an exact key, {@code ids} must be within one block.
     */
    List<AuditEntry> findMatching(
            String environment, boolean includeGlobal, AuditFilter filter, AuditIdRange ids, int limit) {
        List<Object> values = new ArrayList<>(List.of(ids.start(), ids.end(), environment));
        StringBuilder query = new StringBuilder("id >= ? and id < ? and (environment = ?")
                .append(includeGlobal ? " or environment is null)" : ")");
        filter.toSqlConditions().forEach((condition, value) -> {
            values.add(value);
            query.append(" and ").append(condition);
        });
        if (filter.hasSubstringTerm() && !filter.hasExactKey()) {
            // The id range implies this condition, but only the block number restricts a scan of the trigram index.
            values.add(ids.getBlockNumber());
            query.append(" and " + AuditIdRange.BLOCK_SQL + " @> array[cast(? as bigint)]");
        }
        values.add(limit);
        if (filter.names() == null) {
            return findWhere(query + " order by id desc limit ?", values.toArray());
        }
        // Uses one subquery per name, because for a list of names the planner expects an early match and scans
        // backward.
        values.add(0, filter.names().stream().distinct().toArray(String[]::new));
        values.add(limit);
        return sql.queryList(
                "select found.* from unnest(?) as requested_name, lateral (" + SELECT_SQL + "name = requested_name and "
                        + query + " order by id desc limit ?) as found order by id desc limit ?",
                AuditRepository::mapEntry,
                values.toArray());
    }

    private List<AuditEntry> findWhere(String conditions, Object... values) {
        return sql.queryList(SELECT_SQL + conditions, AuditRepository::mapEntry, values);
    }

    private static AuditEntry mapEntry(ResultSet row) throws SQLException {
        String revisionId = row.getString("revision_id");
        return new AuditEntry(
                row.getLong("id"),
                row.getLong("change_id"),
                row.getString("environment"),
                revisionId == null ? null : new Revision(row.getLong("revision"), revisionId),
                requireNonNull(SqlExecutor.readInstant(row, "at")),
                new Actor(row.getString("actor_id"), row.getString("actor_name")),
                RequestSource.valueOf(row.getString("door")),
                row.getString("action"),
                row.getString("kind"),
                row.getString("name"),
                row.getString("before"),
                row.getString("after"),
                row.getString("reason"),
                List.of((String[]) row.getArray("ignored_checks").getArray()));
    }
}
