package dev.sluice.control.alerts;

import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads and writes the {@code alerts} table. Every method requires a transaction. */
@Singleton
class AlertRepository implements PanacheRepositoryBase<AlertEntity, Long> {
    Map<String, AlertEntity> findByKind(String environment, String kind) {
        return list("environment = ?1 and kind = ?2", environment, kind).stream()
                .collect(Collectors.toMap(entity -> entity.subject, entity -> entity));
    }

    List<AlertEntity> findFiring(String environment, Collection<String> kinds) {
        return list("environment = ?1 and kind in ?2 and firedAt is not null and endedAt is null", environment, kinds);
    }

    List<AlertEntity> findRecentlyResolved(String environment, Collection<String> kinds, int limit) {
        return find("environment = ?1 and kind in ?2 and endedAt is not null order by endedAt desc", environment, kinds)
                .range(0, limit - 1)
                .list();
    }
}
