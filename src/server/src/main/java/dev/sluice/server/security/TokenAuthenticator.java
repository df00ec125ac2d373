package dev.sluice.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.RateLimiter;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.tokens.Token;
import dev.sluice.control.tokens.TokenCache;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Resolves a secret to its token, and rate-limits failures by address. A valid token is always accepted: behind a proxy
 * all clients share one address, and operators must still be able to stop jobs.
 */
@Singleton
public class TokenAuthenticator {
    private static final Logger LOG = Logger.getLogger(TokenAuthenticator.class);
    private static final int MAX_INVALID_TOKENS = 20;
    private static final int MAX_ADDRESSES = 10_000;
    private static final Duration WINDOW = Duration.ofMinutes(1);
    private static final String UNKNOWN_TOKEN_MESSAGE = "The token is unknown, or has been revoked.";

    private final Cache<String, Set<Integer>> invalidTokensByAddress = CacheBuilder.newBuilder()
            .maximumSize(MAX_ADDRESSES)
            .expireAfterWrite(WINDOW)
            .build();
    private final RateLimiter warningRateLimiter = RateLimiter.create(1.0 / WINDOW.toSeconds());
    private final TokenCache tokenCache;

    TokenAuthenticator(TokenCache tokenCache) {
        this.tokenCache = tokenCache;
    }

    /** Returns the token that has {@code secret}, or throws with status 401 or 429. */
    public Token authenticateToken(HttpServerRequest request, String secret) {
        return tokenCache.findBySecret(secret.strip()).orElseThrow(() -> recordFailure(request, secret));
    }

    private RequestRejectedException recordFailure(HttpServerRequest request, String secret) {
        // Use the socket address, since a client can forge X-Forwarded-For.
        SocketAddress peer = request.connection().remoteAddress();
        String address = peer == null ? "an unknown address" : peer.hostAddress();
        if (isWithinLimit(address, secret)) {
            return new RequestRejectedException(ErrorCode.UNAUTHENTICATED, UNKNOWN_TOKEN_MESSAGE);
        }
        if (warningRateLimiter.tryAcquire()) {
            LOG.warnf(
                    "More than %d different invalid tokens have come from %s in a minute", MAX_INVALID_TOKENS, address);
        }
        request.response().putHeader(HttpHeaders.RETRY_AFTER, Long.toString(WINDOW.toSeconds()));
        return new RequestRejectedException(
                ErrorCode.TOO_MANY_REQUESTS,
                "%s This address has tried more than %d invalid tokens in a minute. A valid one still works."
                        .formatted(UNKNOWN_TOKEN_MESSAGE, MAX_INVALID_TOKENS));
    }

    /**
     * Returns whether {@code address} is within {@code MAX_INVALID_TOKENS}. Counts each distinct {@code secret} once:
     * processes that retry a revoked token are not a brute-force attack, and they depend on status 401.
     */
    private boolean isWithinLimit(String address, String secret) {
        Set<Integer> fingerprints = invalidTokensByAddress.asMap().computeIfAbsent(address, _ -> new HashSet<>());
        int fingerprint = Hashing.sha256().hashString(secret, UTF_8).asInt();
        synchronized (fingerprints) {
            return fingerprints.contains(fingerprint)
                    || (fingerprints.size() < MAX_INVALID_TOKENS && fingerprints.add(fingerprint));
        }
    }
}
