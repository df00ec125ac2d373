package dev.sluice.control.alerts;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.common.TextUtils;
import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/** The enabled alert conditions, indexed by kind. */
@Singleton
class ConditionRegistry {
    private static final Logger LOG = Logger.getLogger(ConditionRegistry.class);

    private final Map<String, AlertCondition> conditionsByKind = new TreeMap<>();

    ConditionRegistry(@All List<AlertCondition> conditions, AlertSettings settings) {
        conditions.forEach(condition -> conditionsByKind.put(condition.getKind().getLabel(), condition));
        settings.off().stream()
                .filter(kind -> !kind.equals(AlertSettings.ALL) && !conditionsByKind.containsKey(kind))
                .forEach(kind -> LOG.warnf(
                        "%s contains %s, which is no kind of alert. The kinds are: %s",
                        AlertSettings.OFF, TextUtils.quote(kind), String.join(", ", conditionsByKind.keySet())));
        conditionsByKind.keySet().removeIf(kind -> !settings.isEnabled(kind));
    }

    Set<String> getEnabledKinds() {
        return Collections.unmodifiableSet(conditionsByKind.keySet());
    }

    AlertCondition getCondition(String kind) {
        return requireNonNull(conditionsByKind.get(kind));
    }
}
