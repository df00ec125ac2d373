package dev.sluice.control.alerts;

import dev.sluice.control.auth.Actor;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "alert_silences")
class SilenceEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    @Column(name = "id")
    long id;

    @Column(name = "environment")
    String environment;

    @Column(name = "name")
    String name;

    @Column(name = "ends_at")
    Instant endsAt;

    @Column(name = "actor_id")
    String actorId;

    @Column(name = "actor_name")
    String actorName;

    @Column(name = "reason")
    @Nullable
    String reason;

    static SilenceEntity of(Silence silence) {
        SilenceEntity entity = new SilenceEntity();
        entity.environment = silence.environment();
        entity.name = silence.name();
        entity.endsAt = silence.until();
        entity.actorId = silence.owner().id();
        entity.actorName = silence.owner().name();
        entity.reason = silence.reason();
        return entity;
    }

    Silence toSilence() {
        return new Silence(environment, name, endsAt, new Actor(actorId, actorName), reason);
    }
}
