package dev.sluice.control.tokens;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Permission;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.storage.PostgresNotifier;
import dev.sluice.control.storage.SqlExecutor;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.control.storage.TransactionRunner;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Manages stateless sessions, whose cookie contains the encrypted token. Any replica validates a session from memory,
 * so sessions remain valid during a PostgreSQL outage. Revoking a token invalidates its sessions.
 */
@Singleton
public class SessionService {
    public static final Duration LIFETIME = Duration.ofHours(12);

    private static final String TOPIC = "sessions";

    private record CookiePayload(String id, long expiresAtMillis, String secret) {}

    private final TokenCache tokenCache;
    private final SqlExecutor sql;
    private final TransactionRunner transactions;
    private final PostgresNotifier notifier;
    private final Clock clock;

    private final Set<String> endedIds = ConcurrentHashMap.newKeySet();

    /** The ids of ended sessions that are not yet stored in PostgreSQL. */
    private final Set<String> unsavedIds = ConcurrentHashMap.newKeySet();

    private volatile @Nullable CookieCipher cipher;

    SessionService(
            TokenCache tokenCache,
            SqlExecutor sql,
            TransactionRunner transactions,
            PostgresNotifier notifier,
            Clock clock) {
        this.tokenCache = tokenCache;
        this.sql = sql;
        this.transactions = transactions;
        this.notifier = notifier;
        this.clock = clock;
    }

    /** Creates a session for {@code token}, and returns the cookie value. */
    public String createSession(Token token, String secret) {
        token.toCaller(RequestSource.CONSOLE).requirePermission(Permission.READ);
        CookiePayload payload =
                new CookiePayload(UUID.randomUUID().toString(), clock.millis() + LIFETIME.toMillis(), secret);
        return requireNonNull(cipher).encrypt(StoredJson.serialize(payload));
    }

    /** Returns the session of {@code cookie}, or empty if it is invalid, expired or ended. Never blocks. */
    public Optional<Session> findSession(String cookie) {
        return requireNonNull(cipher)
                .decrypt(cookie)
                .map(json -> StoredJson.deserialize(json, CookiePayload.class))
                .filter(payload -> payload.expiresAtMillis() > clock.millis() && !endedIds.contains(payload.id()))
                .flatMap(payload -> tokenCache
                        .findBySecret(payload.secret())
                        .map(token -> new Session(payload.id(), token.toCaller(RequestSource.CONSOLE))));
    }

    /**
     * Invalidates every cookie of {@code session}: immediately on this replica, and on the other replicas once
     * PostgreSQL has stored the session id.
     */
    public void endSession(Session session) {
        unsavedIds.add(session.id());
        endedIds.add(session.id());
        pollEndedSessions();
    }

    void onStartup(@Observes StartupEvent event) {
        syncWithDatabase();
        notifier.addListener(TOPIC, this::syncWithDatabase);
    }

    @Scheduled(every = "10s", delayed = "10s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void pollEndedSessions() {
        transactions.runIgnoringOutage(this::syncWithDatabase);
    }

    private synchronized void syncWithDatabase() {
        for (String id : List.copyOf(unsavedIds)) {
            transactions.runInTransaction(() -> saveEndedSession(id));
            unsavedIds.remove(id);
        }
        transactions.runInTransaction(() -> {
            cipher = sql.queryList("select key from session_key", row -> new CookieCipher(row.getBytes(1)))
                    .getFirst();
            Set<String> ids = Set.copyOf(sql.queryList(
                    "select id from ended_sessions where expires_at > ?", row -> row.getString(1), clock.instant()));
            endedIds.addAll(ids);
            endedIds.removeIf(id -> !ids.contains(id) && !unsavedIds.contains(id));
        });
    }

    private void saveEndedSession(String id) {
        sql.executeUpdate("""
                with lapsed as (delete from ended_sessions where expires_at <= ?)
                insert into ended_sessions values (?, ?) on conflict do nothing""", clock.instant(), id, clock.instant().plus(LIFETIME));
        notifier.publishNotification(TOPIC);
    }
}
