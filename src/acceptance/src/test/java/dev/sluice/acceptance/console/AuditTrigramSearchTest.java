package dev.sluice.acceptance.console;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests audit search with the trigram index. */
class AuditTrigramSearchTest extends AuditSearchTestBase {
    private SluiceServer server;

    @BeforeAll
    void startServer() {
        server = SluiceServer.start(Map.of("SLUICE_INTERVALS_AUDIT_SEARCH_TIMEOUT", "PT1M"));
        await("the index is valid").until(() -> AuditIndexBuildTest.isIndexValid(server.getDatabase()));
        fillAuditLog(server, server.getDatabase());
        SqlRunner.execute(database, "analyze audit");
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text=nowhere",
                "text=Past.",
                "actor=nobody",
                "until=2020-01-01",
                "kind=route",
                "text=past&env=staging"
            })
    void reportsNoMatchInOneRequest(String query) {
        assertThat(operator.getPage("/audit?" + query))
                .contains("No entry matches")
                .doesNotContain(CURSOR_FIELD);
    }

    @Test
    void usesIndexForRareText() {
        operator.getPage("/audit?text=rebuilt");

        await("PostgreSQL has counted an index scan")
                .until(() ->
                        SqlRunner.queryLong(database, "select pg_stat_get_numscans(to_regclass('audit_by_trigram'))")
                                > 0);
    }
}
