package dev.sluice.control.archive;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.MatchStatistics;
import dev.sluice.control.storage.StoredJson;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.ColumnTransformer;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "archives")
class ArchiveEntity {
    @Id
    @Column(name = "id")
    long id;

    @Column(name = "token")
    String token;

    @Column(name = "environment")
    String environment;

    @ColumnTransformer(write = "cast(? as jsonb)")
    @Column(name = "plan")
    String plan;

    @Enumerated(EnumType.STRING)
    @Column(name = "state")
    JobArchive.ArchiveState state;

    @Column(name = "actor_id")
    String actorId;

    @Column(name = "actor_name")
    String actorName;

    @Enumerated(EnumType.STRING)
    @Column(name = "door")
    RequestSource door;

    @Column(name = "reason")
    @Nullable
    String reason;

    @Column(name = "created_at")
    Instant createdAt;

    @Column(name = "jobs")
    long jobs;

    @ColumnTransformer(write = "cast(? as jsonb)")
    @Column(name = "census")
    @Nullable
    String census;

    static ArchiveEntity createRunning(long id, String token, AuditContext auditContext, BulkOperation operation) {
        ArchiveEntity entity = new ArchiveEntity();
        entity.id = id;
        entity.token = token;
        entity.environment = requireNonNull(auditContext.environment());
        entity.plan = StoredJson.serialize(operation);
        entity.state = JobArchive.ArchiveState.RUNNING;
        entity.actorId = auditContext.caller().actor().id();
        entity.actorName = auditContext.caller().actor().name();
        entity.door = auditContext.caller().door();
        entity.reason = auditContext.reason();
        entity.createdAt = Instant.ofEpochMilli(operation.atMillis());
        return entity;
    }

    JobArchive toArchive() {
        return new JobArchive(
                id,
                token,
                environment,
                StoredJson.deserialize(plan, BulkOperation.class),
                state,
                new Actor(actorId, actorName),
                door,
                reason,
                createdAt,
                jobs,
                census == null ? null : StoredJson.deserialize(census, MatchStatistics.class));
    }
}
