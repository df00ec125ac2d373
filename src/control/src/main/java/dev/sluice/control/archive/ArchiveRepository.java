package dev.sluice.control.archive;

import dev.sluice.control.queues.store.JobBatch;
import dev.sluice.control.queues.store.JobLocation;
import dev.sluice.control.storage.SqlExecutor;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads and writes the {@code archives} and {@code archive_batches} tables. Every method requires a transaction. */
@Singleton
class ArchiveRepository implements PanacheRepositoryBase<ArchiveEntity, Long> {
    private final SqlExecutor sql;

    ArchiveRepository(SqlExecutor sql) {
        this.sql = sql;
    }

    Optional<JobArchive> findByToken(String token) {
        return find("token", token).firstResultOptional().map(ArchiveEntity::toArchive);
    }

    List<JobArchive> findUnfinished(String environment) {
        // The states are literals, so that PostgreSQL can use the partial index.
        return list("environment = ?1 and state in (RUNNING, RESTORING)", environment).stream()
                .map(ArchiveEntity::toArchive)
                .toList();
    }

    List<JobArchive> findBeforeId(String environment, long id, int limit) {
        return find("environment = ?1 and id < ?2 order by id desc", environment, id)
                .range(0, limit - 1)
                .list()
                .stream()
                .map(ArchiveEntity::toArchive)
                .toList();
    }

    /** Returns the archive, with a row lock that lasts until the transaction ends. */
    ArchiveEntity findForUpdate(long id) {
        return findById(id, LockModeType.PESSIMISTIC_WRITE);
    }

    /**
     * Appends {@code batch}, except for any prefix that a crashed replica already stored. Never overwrites stored jobs.
     *
     * @return false if the batch does not continue the archive, such as after either store was restored from a snapshot
     */
    boolean appendBatch(long archiveId, JobBatch batch) {
        ArchiveEntity row = findForUpdate(archiveId);
        if (row.state != JobArchive.ArchiveState.RUNNING || batch.position() > row.jobs) {
            return false;
        }
        long end = batch.position() + batch.size();
        for (long position = batch.position(); position < Math.min(end, row.jobs); ) {
            Optional<JobBatch> stored = findBatchFrom(archiveId, position);
            if (stored.isEmpty() || !stored.get().hasCommonPrefix(batch.sliceFrom(position))) {
                return false;
            }
            position += stored.get().size();
        }
        if (end > row.jobs) {
            insertBatch(archiveId, batch.sliceFrom(row.jobs));
            row.jobs = end;
        }
        return true;
    }

    /** Returns the jobs from {@code position} to the end of the batch that contains it. */
    Optional<JobBatch> findBatchFrom(long archiveId, long position) {
        return sql
                .queryList(
                        "select position, place, payloads, scores from archive_batches where archive_id = ? and position <= ? order by position desc limit 1",
                        ArchiveRepository::mapBatch,
                        archiveId,
                        position)
                .stream()
                .findAny()
                .filter(batch -> position < batch.position() + batch.size())
                .map(batch -> batch.sliceFrom(position));
    }

    private void insertBatch(long archiveId, JobBatch batch) {
        sql.executeUpdate(
                "insert into archive_batches values (?, ?, ?, ?, ?)",
                archiveId,
                batch.position(),
                batch.location().name(),
                batch.payloads().toArray(byte[][]::new),
                batch.scores().toArray(String[]::new));
    }

    private static JobBatch mapBatch(ResultSet row) throws SQLException {
        return new JobBatch(
                row.getLong(1),
                JobLocation.valueOf(row.getString(2)),
                List.of((byte[][]) row.getArray(3).getArray()),
                List.of((String[]) row.getArray(4).getArray()));
    }
}
