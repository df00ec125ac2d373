package dev.sluice.control.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.auth.Actor;
import dev.sluice.control.common.Page;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.StoredJson;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Reads and writes the {@code controls} table. Every method requires a transaction, and only {@code ChangeCommitter}
 * changes a control's state.
 */
@Singleton
public class ControlRepository {
    private static final String SELECT =
            "select environment, kind, name, state, owner_id, owner_name, reason, started_at, changed_at, change_id, remind_at from controls where ";
    private static final String KEY_CONDITION = "environment = ? and kind = ? and name = ?";
    private static final String UPSERT = """
            insert into controls (environment, kind, name, state, owner_id, owner_name, reason, started_at, changed_at,
                                  change_id, due_at, remind_at)
            values (?, ?, ?, cast(? as jsonb), ?, ?, ?, ?, ?, ?, ?, ?)
            on conflict (environment, kind, name) do update set
                (state, owner_id, owner_name, reason, started_at, changed_at, change_id, due_at, remind_at) =
                (excluded.state, excluded.owner_id, excluded.owner_name, excluded.reason, excluded.started_at,
                 excluded.changed_at, excluded.change_id, excluded.due_at, excluded.remind_at)""";

    private final SqlExecutor sql;

    ControlRepository(SqlExecutor sql) {
        this.sql = sql;
    }

    public Optional<Control> findByKey(String environment, ControlKey key) {
        return selectWhere(KEY_CONDITION, environment, key.kind().label(), key.name()).stream()
                .findAny();
    }

    /**
     * Returns a page of the controls of {@code kind} whose name contains {@code substring}, ignoring case, sorted by
     * name.
     */
    public List<Control> findByNameContaining(
            String environment, ControlKind kind, String substring, Page.Request page) {
        return selectWhere(
                "environment = ? and kind = ? and name > ? and position(lower(?) in lower(name)) > 0 order by name limit ?",
                environment,
                kind.label(),
                requireNonNullElse(page.cursor(), ""),
                substring,
                page.getFetchSize());
    }

    /** Returns the control with {@code key}, unless it has expired by {@code now} and awaits deletion. */
    public Optional<Control> findUnexpired(String environment, ControlKey key, Instant now) {
        return findByKey(environment, key).filter(control -> control.state().applyExpiry(now) != null);
    }

    public List<Control> findAll(String environment) {
        return selectWhere("environment = ?", environment);
    }

    /** Returns the controls that alter jobs. This excludes plain flags, which can be numerous. */
    public List<Control> findAlteringJobs(String environment) {
        return selectWhere("environment = ? and remind_at is not null", environment);
    }

    /** Returns the oldest controls that alter jobs, at most {@code limit}. */
    public List<Control> findAlteringJobs(String environment, int limit) {
        return selectWhere(
                "environment = ? and remind_at is not null order by started_at, kind, name limit ?",
                environment,
                limit);
    }

    /** Returns the controls in {@code environments} whose {@code due_at} is not after {@code now}. */
    public List<Control> findDue(List<String> environments, Instant now) {
        return selectWhere(
                "environment = any(?) and due_at <= ? order by due_at", environments.toArray(String[]::new), now);
    }

    public List<Control> findDueForReminder(List<String> environments, Instant now, int limit) {
        return selectWhere(
                "environment = any(?) and remind_at <= ? order by remind_at limit ?",
                environments.toArray(String[]::new),
                now,
                limit);
    }

    /** Sets the time of the control's next reminder. Requires the write lock. */
    public void updateReminderTime(Control control, Instant next) {
        sql.executeUpdate(
                "update controls set remind_at = ? where " + KEY_CONDITION,
                next,
                control.environment(),
                control.key().kind().label(),
                control.key().name());
    }

    public void saveControl(Control control) {
        sql.executeUpdate(
                UPSERT,
                control.environment(),
                control.key().kind().label(),
                control.key().name(),
                StoredJson.serialize(control.state()),
                control.owner().id(),
                control.owner().name(),
                control.reason(),
                control.startedAt(),
                control.changedAt(),
                control.changeId(),
                control.state().findDueTime(),
                control.remindAt());
    }

    public void deleteControl(String environment, ControlKey key) {
        sql.executeUpdate(
                "delete from controls where " + KEY_CONDITION,
                environment,
                key.kind().label(),
                key.name());
    }

    private List<Control> selectWhere(String condition, Object... parameters) {
        return sql.queryList(SELECT + condition, ControlRepository::mapRow, parameters);
    }

    private static Control mapRow(ResultSet row) throws SQLException {
        ControlKey key = new ControlKey(ControlKind.ofLabel(row.getString("kind")), row.getString("name"));
        return new Control(
                row.getString("environment"),
                key,
                key.kind().readState(row.getString("state")),
                new Actor(row.getString("owner_id"), row.getString("owner_name")),
                row.getString("reason"),
                requireNonNull(SqlExecutor.readInstant(row, "started_at")),
                requireNonNull(SqlExecutor.readInstant(row, "changed_at")),
                row.getLong("change_id"),
                SqlExecutor.readInstant(row, "remind_at"));
    }
}
