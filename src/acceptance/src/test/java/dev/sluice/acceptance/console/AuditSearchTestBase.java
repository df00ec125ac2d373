package dev.sluice.acceptance.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.ConsoleClient;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the results of audit search, which are the same with and without the trigram index. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AuditSearchTestBase {
    static final String CURSOR_FIELD = "name=\"cursor\"";

    /**
     * Inserts 70,000 audit entries, which span two id blocks. Every reason has all trigrams of "abcde", so the index
     * excludes no row from a search for that text.
     */
    private static final String INSERT_ENTRIES_SQL = """
            insert into audit (change_id, environment, at, actor_id, actor_name, door, action, kind, name, reason, ignored_checks)
            select n, 'production', now() - (70000 - n) * interval '1 minute', 'u', 'User ' || n / 100, 'API', 'snooze',
                   'reminder', 'Past' || n, 'abcd bcde', '{}'
            from generate_series(1, 70000) as n""";

    DatabaseConfig database;
    ConsoleClient operator;

    final void fillAuditLog(SluiceServer server, DatabaseConfig serverDatabase) {
        database = serverDatabase;
        operator = ConsoleClient.signIn(server.getUrl(), server.createToken("operator"));
        server.runCommand("jobs defer Oldest --reason \"Échec: abcde 100% [rebuilt]\"");
        server.runCommand("jobs defer Staged --staging");
        SqlRunner.execute(database, INSERT_ENTRIES_SQL);
        operator.postAction("run", "command", "jobs defer Newest").requireSuccess();
    }

    @Test
    void filtersByTextIgnoringCase() {
        assertThat(readAllPages("actor=&kind=&until=&text=" + URLEncoder.encode("éCHEC: abcde 100% [", UTF_8)))
                .contains("run_jobs_Oldest")
                .doesNotContain("run_jobs_Newest");
    }

    @Test
    void filtersByActorIgnoringCase() {
        assertThat(readAllPages("actor=OPERATOR")).contains("run_jobs_Newest").doesNotContain("run_jobs_Oldest");
    }

    @Test
    void filtersByKindAndEnvironmentInOneRequest() {
        assertThat(operator.getPage("/audit?kind=token"))
                .contains("token create")
                .doesNotContain("run_jobs_");
        assertThat(operator.getPage("/audit?env=staging")).contains("run_jobs_Staged", "token create");
    }

    @Test
    void rejectsMalformedDate() {
        assertThat(operator.api().get("/console/audit?until=yesterday").body()).contains("<html", "is not a day");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text=777+sn          | name like '%777'
            text=past655         | name like 'Past655%'
            actor=user+5&text=99 | actor_name like 'User 5%' and name like '%99%'
            """)
    void returnsEachMatchOnceAcrossPages(String query, String condition) {
        List<String> ids = Pattern.compile("id=\"entry-(\\d+)\"")
                .matcher(readAllPages(query))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(ids)
                .hasSizeGreaterThan(50)
                .isEqualTo(
                        SqlRunner.execute(database, "select id from audit where " + condition + " order by id desc"));
    }

    static String extractCursor(String page) {
        return ConsoleClient.findFirstGroup(CURSOR_FIELD + " value=\"(\\d+)\"", page);
    }

    private String readAllPages(String query) {
        StringBuilder pages = new StringBuilder();
        String cursor = "";
        do {
            String page = operator.getPage("/audit?" + query + "&cursor=" + cursor);
            pages.append(page);
            cursor = page.contains(CURSOR_FIELD) ? extractCursor(page) : "";
        } while (!cursor.isEmpty());
        return pages.toString();
    }
}
