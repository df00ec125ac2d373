package dev.sluice.acceptance.faults;

import dev.sluice.acceptance.faults.RunHistory.AuditCommit;
import dev.sluice.acceptance.faults.RunHistory.AuditSnapshot;
import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the audit log directly from PostgreSQL, and retains the commits that a restore removes. */
final class AuditLogReader {
    private record AuditRow(String revision, long changeId, long epochMicros, String reason) {}

    private final DatabaseConfig database;
    private final List<AuditCommit> commits = new ArrayList<>();
    private final Set<String> known = new HashSet<>();
    private final List<AuditSnapshot> snapshots = new ArrayList<>();
    private long lastRestoreNanos = System.nanoTime();

    AuditLogReader(DatabaseConfig database) {
        this.database = database;
    }

    /**
     * Returns the wall-clock time, in epoch nanoseconds, at which {@link System#nanoTime} was 0. It is the maximum of
     * five samples, since a pause between the two clock reads can only lower a sample.
     */
    static long estimateEpochNanos() {
        return IntStream.range(0, 5)
                .mapToLong(_ -> TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - System.nanoTime())
                .max()
                .orElseThrow();
    }

    /** Records the new commits, and returns the latest revision. */
    String readNewCommits() {
        long at = System.nanoTime();
        List<AuditRow> rows = SqlRunner.execute(database, """
                select json_build_object('revision', revision || '-' || revision_id, 'changeId', change_id, 'reason', reason,
                                         'epochMicros', cast(extract(epoch from at) * 1000000 as bigint))
                from audit where revision is not null order by id""").stream()
                .map(json -> JsonLinesFile.GSON.fromJson(json, AuditRow.class))
                .toList();
        long epochNanos = estimateEpochNanos() + TimeUnit.MILLISECONDS.toNanos(1);
        for (AuditRow row : rows) {
            if (known.add(row.revision())) {
                commits.add(new AuditCommit(
                        row.revision(), row.changeId(), row.epochMicros() * 1000 - epochNanos, row.reason(), null));
            }
        }
        snapshots.removeIf(earlier -> earlier.since() == lastRestoreNanos);
        snapshots.add(new AuditSnapshot(
                lastRestoreNanos,
                at,
                rows.stream().map(AuditRow::reason).collect(Collectors.toCollection(HashSet::new))));
        return rows.getLast().revision();
    }

    /** Records that PostgreSQL is about to be restored to the revision {@code backup}. */
    void recordRestore(String backup) {
        lastRestoreNanos = System.nanoTime();
        commits.add(new AuditCommit("restore at " + lastRestoreNanos, 0, lastRestoreNanos, null, backup));
    }

    /** Returns the revision with {@code number} in the current audit log. */
    String findRevision(long number) {
        return SqlRunner.execute(
                        database, "select revision || '-' || revision_id from audit where revision = " + number)
                .get(0);
    }

    long countDetectedRestores() {
        return SqlRunner.queryLong(database, "select count(*) from audit where action = 'notice restore'");
    }

    List<AuditCommit> getCommits() {
        return List.copyOf(commits);
    }

    List<AuditSnapshot> getSnapshots() {
        return List.copyOf(snapshots);
    }
}
