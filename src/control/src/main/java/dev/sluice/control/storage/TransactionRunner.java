package dev.sluice.control.storage;

import com.google.common.base.Throwables;
import dev.sluice.control.common.StoreUnavailableException;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Runs work in a transaction, and translates a PostgreSQL outage into {@code StoreUnavailableException}. */
@Singleton
public class TransactionRunner {
    private static final Logger LOG = Logger.getLogger(TransactionRunner.class);

    /** SQLSTATE classes that indicate an invalid statement or invalid data, not an outage. */
    private static final Pattern PROGRAMMING_ERROR_STATES = Pattern.compile("(22|23|42|54).*");

    private static final long WRITE_LOCK_KEY = 0x736c75696365L;
    private static final String DURABLE_COMMIT_SQL =
            "select case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) else '' end";
    private static final String WRITE_LOCK_SQL = DURABLE_COMMIT_SQL
            + ", set_config('idle_in_transaction_session_timeout', '3s', true), pg_advisory_xact_lock(" + WRITE_LOCK_KEY
            + ")";

    private final SqlExecutor sqlExecutor;
    private final AtomicBoolean reachable = new AtomicBoolean(true);

    TransactionRunner(SqlExecutor sqlExecutor) {
        this.sqlExecutor = sqlExecutor;
    }

    /** Returns whether the last transaction reached PostgreSQL. Scheduled jobs run a transaction every second. */
    public boolean isReachable() {
        return reachable.get();
    }

    /** Runs {@code work} in the caller's transaction, or in a new one. */
    public <T> T callInTransaction(Supplier<T> work) {
        return executeTransaction(work, "Try again when it has recovered. Processes keep their last rules meanwhile.");
    }

    public void runInTransaction(Runnable work) {
        callInTransaction(() -> {
            work.run();
            return true;
        });
    }

    /** Runs {@code work} in a transaction with a synchronous commit, regardless of the database's default. */
    public <T> T callInDurableTransaction(Supplier<T> work) {
        return callInTransaction(() -> {
            sqlExecutor.execute(DURABLE_COMMIT_SQL);
            return work.get();
        });
    }

    /**
     * Runs {@code work} under the advisory lock that serializes the writers of all replicas.
     *
     * <p>A replica that is idle for 3 s while it holds the lock loses it. The commit is synchronous, regardless of the
     * database's default.
     */
    public <T> T callWithWriteLock(Supplier<T> work) {
        return executeTransaction(
                () -> {
                    sqlExecutor.execute(WRITE_LOCK_SQL);
                    return work.get();
                },
                "The change is not confirmed: check the history when it has recovered. Processes keep their last rules meanwhile.");
    }

    /**
     * Runs {@code work} on the calling thread, and ignores a store outage. The outage is logged once, and a scheduled
     * job retries on its next run.
     */
    public void runIgnoringOutage(Runnable work) {
        try {
            work.run();
        } catch (StoreUnavailableException _) {
            // executeTransaction logs a PostgreSQL outage.
        }
    }

    private <T> T executeTransaction(Supplier<T> work, String advice) {
        try {
            T result = QuarkusTransaction.joiningExisting().call(work::get);
            if (!reachable.getAndSet(true)) {
                LOG.info("PostgreSQL is available again");
            }
            return result;
        } catch (RuntimeException failure) {
            SQLException outage = Throwables.getCausalChain(failure).stream()
                    .flatMap(cause -> Stream.concat(Stream.of(cause), Stream.of(cause.getSuppressed())))
                    .flatMap(cause -> Throwables.getCausalChain(cause).stream())
                    .filter(SQLException.class::isInstance)
                    .map(SQLException.class::cast)
                    .findFirst()
                    .filter(sql -> !PROGRAMMING_ERROR_STATES
                            .matcher(String.valueOf(sql.getSQLState()))
                            .matches())
                    .orElseThrow(() -> failure);
            if (reachable.getAndSet(false)) {
                LOG.errorf("PostgreSQL is unavailable: %s", outage.getMessage());
            }
            throw new StoreUnavailableException("PostgreSQL is unavailable. " + advice, outage);
        }
    }
}
