package dev.sluice.server.workers;

import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.rules.VersionedRules;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Caches the serialized rules of each environment's latest revision only. */
@Singleton
class SerializedRulesCache {
    private final Map<String, SerializedRules> byEnvironment = new ConcurrentHashMap<>();
    private final RuleCache ruleCache;

    SerializedRulesCache(RuleCache ruleCache) {
        this.ruleCache = ruleCache;
    }

    SerializedRules getCurrent(String environment) {
        return byEnvironment.compute(environment, (_, cached) -> {
            VersionedRules versionedRules = ruleCache.getCurrentRules(environment);
            return cached != null && cached.getRevision().equals(versionedRules.getRevisionText())
                    ? cached
                    : new SerializedRules(versionedRules);
        });
    }
}
