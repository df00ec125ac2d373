package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.ProcessSignals;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests leader election between two replicas on one PostgreSQL. Each test leaves both replicas running. */
class LeaderElectionTest {
    private static final String ALERT_COUNT = "(select count(*) from alerts where kind = 'dead-set')";
    private static final String SAMPLE_COUNT = "(select count(*) from history_subjects where name = 'backlog')";

    private static TestPostgres postgres;
    private static TestRedis redis;
    private static SidekiqStore sidekiq;
    private static List<SluiceServer> replicas;

    private record Leader(SluiceServer replica, String term) {}

    @BeforeAll
    static void startReplicas() {
        postgres = TestPostgres.start();
        redis = TestRedis.start();
        sidekiq = SidekiqStore.connect(redis.getUrl(), "");
        Map<String, String> settings = Map.of(
                "SLUICE_DATABASE_URL",
                postgres.getUrl(),
                "SLUICE_REDIS_URL",
                redis.getUrl(),
                "SLUICE_SIDEKIQ_PRODUCTION_URL",
                redis.getUrl(),
                "SLUICE_ENVIRONMENTS",
                "production",
                "SLUICE_ALERT_AFTER",
                "1s",
                "SLUICE_INTERVALS_HISTORY_SAMPLE_CRON",
                "* * * * * ?");
        replicas = List.of(SluiceServer.start(settings), SluiceServer.start(settings));
    }

    @AfterAll
    static void stopReplicas() {
        replicas.forEach(SluiceServer::close);
        sidekiq.close();
        redis.close();
        postgres.close();
    }

    @Test
    void releasesLeaseOnGracefulShutdown() {
        Leader leader = awaitLeader();

        leader.replica().stop();

        assertThat(runQuery("select term from leader_lease")).doesNotContain(leader.term());
        awaitTakeoverFrom(leader);
        leader.replica().restart();
    }

    @Test
    void electsFollowerAfterLeaderIsKilled() {
        Leader leader = awaitLeader();

        leader.replica().kill();

        awaitTakeoverFrom(leader);
        leader.replica().restart();
    }

    @Test
    void frozenLeaderIsReplacedAndBecomesFollowerWhenResumed() {
        Leader leader = awaitLeader();
        List<ProcessHandle> process = List.of(leader.replica().getProcess());

        ProcessSignals.suspend(process);
        try {
            awaitTakeoverFrom(leader);
        } finally {
            ProcessSignals.resume(process);
        }

        awaitDeposition(leader);
    }

    @Test
    void electsLeaderAfterPostgresCrash() {
        Leader leader = awaitLeader();

        postgres.kill();
        postgres.restart();

        assertThat(awaitLeader().term()).isNotEqualTo(leader.term());
    }

    @Test
    void electsLeaderAfterBackupIsRestored() {
        postgres.backUp();
        String backedUpTerm = awaitLeader().term();
        runQuery("delete from leader_lease");
        String lostTerm = awaitLeader().term();

        postgres.restoreBackup();

        await("a new term begins")
                .until(() -> findLeader()
                        .filter(leader -> !List.of(backedUpTerm, lostTerm).contains(leader.term()))
                        .isPresent());
    }

    @Test
    void replacesLeaseWithTimestampInTheFuture() {
        awaitLeader();
        UUID foreignTerm = UUID.randomUUID();

        runQuery("update leader_lease set term = '%s', renewed_at = now() + interval '1 day'".formatted(foreignTerm));

        assertThat(awaitLeader().term()).isNotEqualTo(foreignTerm.toString());
    }

    @Test
    void changesDoNotWaitForLeaseLock() throws SQLException {
        try (Connection _ = lockLeaseTable()) {
            awaitBlockedStatements("%leader_lease%", replicas.size());

            replicas.forEach(replica ->
                    replica.runCommand("jobs defer Worker" + replica.getUrl().getPort()));
        }
    }

    @Test
    void deposedLeaderCommitsNoAlertOrSample() throws SQLException {
        awaitLeader();
        UUID foreignTerm = UUID.randomUUID();
        try (Connection connection = lockLeaseTable();
                Statement statement = connection.createStatement()) {
            sidekiq.addToSet("dead", 25, _ -> 1.0, i -> SidekiqStore.formatJob(i, "default", "MailJob", "alice"));
            sidekiq.enqueue("backlog", 100, i -> SidekiqStore.formatJob(i, "backlog", "MailJob", "alice"));
            // The leader cannot poll its lease while the table is locked, so its writes proceed until they block on the
            // fencing check.
            awaitBlockedStatements("%for key share", 5);
            statement.execute(
                    "update leader_lease set term = '%s', renewed_at = clock_timestamp()".formatted(foreignTerm));
            connection.commit();
        }

        String writesDuringForeignTerm =
                "select %s + %s from leader_lease where term = '%s'".formatted(ALERT_COUNT, SAMPLE_COUNT, foreignTerm);
        await("the foreign term expires").until(() -> {
            List<String> writeCounts = runQuery(writesDuringForeignTerm);
            assertThat(writeCounts).isSubsetOf("0");
            return writeCounts.isEmpty();
        });
        await("the next leader commits both")
                .until(() -> runQuery("select %s * %s".formatted(ALERT_COUNT, SAMPLE_COUNT))
                        .contains("1"));
    }

    private static Connection lockLeaseTable() throws SQLException {
        Connection connection = postgres.getDatabase().openConnection();
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("lock table leader_lease");
        }
        return connection;
    }

    private static void awaitBlockedStatements(String sqlPattern, int minCount) {
        String sql = "select pid from pg_stat_activity where wait_event_type = 'Lock' and query like '%s'"
                .formatted(sqlPattern);
        await("statements wait for the lease's lock").until(() -> runQuery(sql).size() >= minCount);
    }

    private static Leader awaitLeader() {
        return await("a replica holds the lease")
                .until(LeaderElectionTest::findLeader, Optional::isPresent)
                .orElseThrow();
    }

    private static void awaitTakeoverFrom(Leader previous) {
        await("the other replica holds the lease")
                .until(() -> findLeader()
                        .filter(leader -> !leader.replica().equals(previous.replica()))
                        .isPresent());
    }

    private static void awaitDeposition(Leader leader) {
        await("the leader detects the takeover")
                .until(() -> leader.replica().getLog().contains("took over term " + leader.term()));
    }

    private static Optional<Leader> findLeader() {
        return runQuery("select term from leader_lease").stream()
                .flatMap(term -> replicas.stream()
                        .filter(replica -> replica.getLog().contains("is the leader for term " + term))
                        .map(replica -> new Leader(replica, term)))
                .findAny();
    }

    private static List<String> runQuery(String sql) {
        return SqlRunner.execute(postgres.getDatabase(), sql);
    }
}
