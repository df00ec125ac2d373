package dev.sluice.control.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.control.auth.Role;
import dev.sluice.control.storage.PostgresNotifier;
import dev.sluice.control.storage.TransactionRunner;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Caches tokens by hash in memory, so that processes can authenticate while PostgreSQL is unavailable. */
@Singleton
public class TokenCache {
    static final String TOPIC = "tokens";
    static final String ADMIN_TOKEN_NAME = "admin";

    private final TokenRepository repository;
    private final TransactionRunner transactions;
    private final String adminHash;
    private final Token adminToken = new Token(ADMIN_TOKEN_NAME, Role.ADMIN, null, "SLUICE_ADMIN_TOKEN", Instant.EPOCH);
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile Map<String, Token> tokensByHash = Map.of();

    TokenCache(
            TokenRepository repository,
            TransactionRunner transactions,
            @ConfigProperty(name = "sluice.admin-token") String adminSecret) {
        this.repository = repository;
        this.transactions = transactions;
        this.adminHash = hashSecret(adminSecret);
    }

    /**
     * Returns the token with this {@code secret}. The lookup compares hashes, so its timing does not leak the secret.
     */
    public Optional<Token> findBySecret(String secret) {
        return Optional.ofNullable(tokensByHash.get(hashSecret(secret)));
    }

    /** Registers a listener that runs after a token is created or revoked. */
    public void addListener(Runnable listener) {
        listeners.add(listener);
    }

    public Set<Token> getValidTokens() {
        return Set.copyOf(tokensByHash.values());
    }

    public boolean isLoaded() {
        return !tokensByHash.isEmpty();
    }

    static String hashSecret(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8).toString();
    }

    void onStartup(@Observes StartupEvent event, PostgresNotifier notifier) {
        reloadTokens();
        notifier.addListener(TOPIC, this::reloadTokens);
    }

    @Scheduled(every = "3s", concurrentExecution = ConcurrentExecution.SKIP)
    void pollTokens() {
        transactions.runIgnoringOutage(this::reloadTokens);
    }

    synchronized void reloadTokens() {
        Map<String, Token> loaded = new HashMap<>();
        transactions.runInTransaction(() -> repository.listAll().forEach(row -> loaded.put(row.hash, row.toToken())));
        loaded.put(adminHash, adminToken);
        if (!loaded.equals(tokensByHash)) {
            tokensByHash = loaded;
            listeners.forEach(Runnable::run);
        }
    }
}
