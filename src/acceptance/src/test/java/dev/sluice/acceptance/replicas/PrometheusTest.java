package dev.sluice.acceptance.replicas;

import static dev.sluice.testbed.Polling.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.PortAllocator;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the alert rules and dashboard queries with Prometheus. Requires {@code prometheus} and {@code promtool} on the
 * PATH.
 */
@Tag("extended")
class PrometheusTest {
    @Test
    void everyRuleHasPassingTest() throws IOException {
        Path tests = Checkout.resolve("monitoring/alerts_test.yml");
        assertSucceeds("promtool", "check", "rules", MonitoringFiles.RULES.toString());
        assertSucceeds("promtool", "test", "rules", tests.toString());
        assertThat(Files.readString(tests))
                .contains(Pattern.compile("- alert: (\\w+)")
                        .matcher(Files.readString(MonitoringFiles.RULES))
                        .results()
                        .map(rule -> "alertname: " + rule.group(1))
                        .toList());
    }

    @Test
    void everyDashboardQueryReturnsDataFromTwoReplicas(@TempDir Path directory) throws IOException {
        try (ReplicaPairFixture fixture = new ReplicaPairFixture()) {
            fixture.sendReport(fixture.first, ReplicaPairFixture.ESCAPED_WORKER);
            Path scrape = Files.writeString(
                    directory.resolve("scrape"),
                    fixture.scrapeMetrics(fixture.first)
                            .lines()
                            .filter(line -> line.matches("(# \\w+ )?sluice_.*"))
                            .collect(Collectors.joining("\n", "", "\n")));
            assertSucceeds("sh", "-c", "promtool check metrics < \"$0\"", scrape.toString());

            Path configuration = Files.writeString(directory.resolve("prometheus.yml"), """
                    global: {scrape_interval: 2s, evaluation_interval: 2s}
                    rule_files: ['%s']
                    scrape_configs:
                      - job_name: sluice
                        metrics_path: /q/metrics
                        authorization: {credentials: '%s'}
                        static_configs: [{targets: ['%s', '%s']}]
                    """.formatted(
                            MonitoringFiles.RULES,
                            fixture.viewerToken,
                            fixture.first.getUrl().getAuthority(),
                            fixture.second.getUrl().getAuthority()));
            String address = "127.0.0.1:" + PortAllocator.allocatePort();
            try (ChildProcess prometheus = new ChildProcess(
                    List.of(
                            "prometheus",
                            "--config.file=" + configuration,
                            "--storage.tsdb.path=" + directory.resolve("data"),
                            "--web.listen-address=" + address),
                    Map.of())) {
                await("Prometheus is up").until(prometheus::getLog, log -> log.contains("Server is ready"));
                ApiClient api = new ApiClient(URI.create("http://" + address), Map.of());
                await("both replicas are scraped")
                        .until(() -> runQuery(api, "up == 1").size() == 2);
                fixture.first.runCommand("jobs defer Held");
                List<String> queries = MonitoringFiles.loadDashboardQueries();
                await("every query returns data")
                        .until(
                                () -> {
                                    fixture.sendReport(fixture.second, "MailJob");
                                    return queries.stream()
                                            .filter(query ->
                                                    runQuery(api, query).isEmpty())
                                            .toList();
                                },
                                List::isEmpty);
                assertThat(runQuery(api, "ALERTS{alertname=\"SluiceAlertsUndeliverable\"}"))
                        .hasSize(1);
                assertThat(api.get("/api/v1/rules").requireSuccess().body())
                        .contains("\"health\":\"ok\"")
                        .doesNotContain("\"health\":\"err\"");
            }
        }
    }

    private static JsonArray runQuery(ApiClient prometheus, String query) {
        return prometheus
                .get("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                .requireSuccess()
                .getData()
                .getAsJsonArray("result");
    }

    private static void assertSucceeds(String... command) {
        ChildProcess.ExitResult exit = new ChildProcess(List.of(command), Map.of()).awaitExit();
        assertThat(exit.code()).as(exit.stdout() + exit.stderr()).isZero();
    }
}
