package dev.sluice.acceptance.console;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests audit search as a database user who may not create {@code pg_trgm}. Each request scans one id block. */
class AuditPlainSearchTest extends AuditSearchTestBase {
    private TestPostgres postgres;
    private SluiceServer server;

    @BeforeAll
    void startServers() {
        postgres = TestPostgres.start();
        SqlRunner.execute(postgres.getDatabase(), "create user restricted password 'test-only'");
        SqlRunner.execute(postgres.getDatabase(), "create database restricted template template0");
        String url = "jdbc:postgresql://127.0.0.1:" + postgres.getPort() + "/restricted";
        SqlRunner.execute(
                new DatabaseConfig(
                        url,
                        postgres.getDatabase().user(),
                        postgres.getDatabase().password()),
                "grant create on schema public to restricted");
        DatabaseConfig restricted = new DatabaseConfig(url, "restricted", "test-only");
        server = SluiceServer.start(Map.of(
                "SLUICE_DATABASE_URL",
                restricted.getUrlWithCredentials(),
                "SLUICE_INTERVALS_AUDIT_SEARCH_TIMEOUT",
                "PT0S"));
        fillAuditLog(server, restricted);
    }

    @AfterAll
    void stopServers() {
        server.close();
        postgres.close();
    }

    @Test
    void warnsThatExtensionIsMissing() {
        await("the warning is logged").until(() -> server.getLog().contains("create extension pg_trgm"));

        assertThat(SqlRunner.execute(database, "select extname from pg_extension"))
                .doesNotContain("pg_trgm");
    }

    @Test
    void returnsCursorWhenSearchTimesOut() {
        String firstPage = operator.getPage("/audit?text=abcde");

        assertThat(firstPage).contains("The search is not finished").doesNotContain("entry matches");
        assertThat(operator.getPage("/audit?text=abcde&cursor=" + extractCursor(firstPage)))
                .contains("run_jobs_Oldest")
                .doesNotContain(CURSOR_FIELD);
    }
}
