package dev.sluice.server.http;

import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.tokens.TokenCache;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Reports ready once rules and tokens are cached in memory. A store outage must not take a replica out of service. */
@Readiness
@Singleton
class CacheReadinessCheck implements HealthCheck {
    private final RuleCache ruleCache;
    private final TokenCache tokenCache;

    CacheReadinessCheck(RuleCache ruleCache, TokenCache tokenCache) {
        this.ruleCache = ruleCache;
        this.tokenCache = tokenCache;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("rules and tokens loaded")
                .status(ruleCache.isLoaded() && tokenCache.isLoaded())
                .build();
    }
}
