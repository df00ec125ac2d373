package dev.sluice.control.storage;

import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jboss.logging.Logger;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Notifies the other replicas of new data through LISTEN/NOTIFY. A notification has no payload and may be lost, so each
 * listener also polls.
 */
@Singleton
public class PostgresNotifier {
    private static final Logger LOG = Logger.getLogger(PostgresNotifier.class);
    private static final String CHANNEL = "sluice";
    private static final int POLL_TIMEOUT_MILLIS = 1_000;

    private final String replicaPrefix = UUID.randomUUID() + " ";
    private final Map<String, Runnable> listeners = new ConcurrentHashMap<>();
    private final DataSource dataSource;
    private final TransactionRunner transactions;
    private final SqlExecutor sqlExecutor;
    private volatile boolean stopped;

    PostgresNotifier(DataSource dataSource, TransactionRunner transactions, SqlExecutor sqlExecutor) {
        this.sqlExecutor = sqlExecutor;
        this.dataSource = dataSource;
        this.transactions = transactions;
    }

    /** Notifies the listeners of {@code topic} when the caller's transaction commits. */
    public void publishNotification(String topic) {
        sqlExecutor.execute("select pg_notify(?, ?)", CHANNEL, replicaPrefix + topic);
    }

    public void addListener(String topic, Runnable listener) {
        listeners.put(topic, listener);
    }

    void onStartup(@Observes StartupEvent event) {
        Thread.ofPlatform().name("sluice-signals").daemon().start(this::runListenerLoop);
    }

    void onShutdown(@Observes ShutdownEvent event) {
        stopped = true;
    }

    private void runListenerLoop() {
        while (!stopped) {
            try (Connection connection = dataSource.getConnection();
                    Statement statement = connection.createStatement()) {
                dispatchNotifications(statement, connection.unwrap(PGConnection.class));
            } catch (SQLException | RuntimeException e) {
                LOG.debug("The LISTEN connection failed; reconnecting", e);
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(POLL_TIMEOUT_MILLIS));
            }
        }
    }

    private void dispatchNotifications(Statement statement, PGConnection connection) throws SQLException {
        while (!stopped) {
            // LISTEN is idempotent, and repeating it detects a half-open connection.
            statement.execute("listen " + CHANNEL);
            PGNotification[] notifications = connection.getNotifications(POLL_TIMEOUT_MILLIS);
            Stream.ofNullable(notifications)
                    .flatMap(Stream::of)
                    .map(PGNotification::getParameter)
                    .filter(payload -> !payload.startsWith(replicaPrefix))
                    .map(payload -> listeners.get(payload.substring(payload.indexOf(' ') + 1)))
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(transactions::runIgnoringOutage);
        }
    }
}
