package dev.sluice.acceptance.console;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the background build of the audit log's trigram index. */
class AuditIndexBuildTest {
    @Test
    void replacesInvalidIndexWithoutTimingOutOrBlockingChanges() throws SQLException {
        try (TestPostgres postgres = TestPostgres.start();
                SluiceServer server = SluiceServer.start(Map.of("SLUICE_DATABASE_URL", postgres.getUrl()))) {
            DatabaseConfig database = postgres.getDatabase();
            await("the index is valid").until(() -> isIndexValid(database));
            server.stop();
            // Marks the index as invalid, as an interrupted index build does.
            SqlRunner.execute(
                    database,
                    "update pg_index set indisvalid = false where indexrelid = to_regclass('audit_by_trigram')");

            try (Connection connection = database.openConnection();
                    Statement statement = connection.createStatement()) {
                // A concurrent index build waits for older snapshots, so this open transaction makes it as slow as on a
                // large table.
                statement.execute("begin isolation level repeatable read; select 1");
                server.restart();
                await("the build has outlasted the 8 s socket timeout")
                        .until(() -> SqlRunner.queryLong(database, """
                        select count(*) from pg_stat_activity
                        where state = 'active' and query like 'create index%' and query_start < now() - interval '9 s'""") > 0);

                assertThat(server.runCommand("jobs defer Mailer").getText()).startsWith("Deferring");
            }

            await("the index is valid").until(() -> isIndexValid(database));
            assertThat(server.getLog()).doesNotContain("index failed");
        }
    }

    static boolean isIndexValid(DatabaseConfig database) {
        return SqlRunner.queryLong(
                        database,
                        "select count(*) from pg_index where indexrelid = to_regclass('audit_by_trigram') and indisvalid")
                == 1;
    }
}
