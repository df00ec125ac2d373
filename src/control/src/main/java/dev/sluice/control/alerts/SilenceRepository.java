package dev.sluice.control.alerts;

import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;

/** Reads and writes the {@code alert_silences} table. Every method requires a transaction. */
@Singleton
class SilenceRepository implements PanacheRepositoryBase<SilenceEntity, Long> {
    List<Silence> findActive(String environment, Instant now) {
        return list("environment = ?1 and endsAt > ?2 order by name", environment, now).stream()
                .map(SilenceEntity::toSilence)
                .toList();
    }

    /** Deletes the silence {@code name} and all expired silences. */
    void deleteNamedAndExpired(String environment, String name, Instant now) {
        delete("(environment = ?1 and name = ?2) or endsAt <= ?3", environment, name, now);
    }
}
