package dev.sluice.acceptance.replicas;

import static dev.sluice.testbed.Polling.await;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Tests the Prometheus metrics of two replicas. {@link ReplicaPairTest} runs it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MetricsTests {
    private static final Pattern SELECTOR = Pattern.compile("(sluice_\\w+)(?:\\{([^}]*)\\})?");
    private static final Pattern LABEL_MATCHER = Pattern.compile("(\\w+)(=~|!=|=)\"([^\"]*)\"");

    private final ReplicaPairFixture fixture;

    MetricsTests(ReplicaPairFixture fixture) {
        this.fixture = fixture;
    }

    @BeforeAll
    void createHoldAndReport() {
        fixture.first.runCommand("jobs defer Held");
        fixture.sendReport(fixture.first, ReplicaPairFixture.ESCAPED_WORKER);
    }

    @Test
    void eachReplicaCountsOnlyItsOwnRequests() {
        fixture.sendReport(fixture.first, "Counted");
        fixture.sendReport(fixture.second, "Counted");
        fixture.sendReport(fixture.second, "Counted");

        assertThat(scrapeValues("sluice_worker_decisions_total", "worker", "Counted", "action", "defer"))
                .containsExactly(4.0, 8.0);
        assertThat(scrapeValues("sluice_worker_job_seconds_total", "worker", "Counted"))
                .containsExactly(0.5, 1.0);
        assertThat(scrapeValues("sluice_changes_total", "door", "api")).containsExactly(1.0, 0.0);
    }

    @Test
    void gaugesAreEqualOnBothReplicas() {
        assertThat(scrapeValues("sluice_controls", "kind", "flag")).containsExactly(1.0, 1.0);
        assertThat(scrapeValues("sluice_set_jobs", "set", "dead")).containsExactly(3.0, 3.0);
        await("the backlog is sampled")
                .until(
                        () -> scrapeValues("sluice_queue_backlog_jobs", "queue", "mailers"),
                        List.of(40.0, 40.0)::equals);
    }

    @Test
    void everySelectorOfDashboardAndRulesMatchesSeries() throws IOException {
        String queries =
                String.join("\n", MonitoringFiles.loadDashboardQueries()) + Files.readString(MonitoringFiles.RULES);
        List<MatchResult> selectors = SELECTOR.matcher(queries).results().toList();

        assertThat(selectors).hasSizeGreaterThan(40);
        await("every selector matches a series")
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    fixture.sendReport(fixture.first, "MailJob");
                    List<MetricSample> samples = MetricSample.parseAll(fixture.scrapeMetrics(fixture.first));
                    assertThat(selectors)
                            .filteredOn(
                                    selector -> samples.stream().noneMatch(sample -> matchesSelector(selector, sample)))
                            .extracting(selector -> selector.group())
                            .isEmpty();
                });
    }

    @Test
    void manualListsEveryMetric() throws IOException {
        List<String> names = Pattern.compile("# TYPE (sluice_\\w+)")
                .matcher(fixture.scrapeMetrics(fixture.first))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(Files.readString(Checkout.resolve("docs/metrics.md"))).contains(names);
    }

    @Test
    void scopedTokenSeesOnlyItsEnvironment() {
        String token = fixture.first
                .runCommand("token create scoped --role viewer --env canary")
                .getData()
                .get("token")
                .getAsString();

        assertThat(fixture.first
                        .withToken(token)
                        .get("/q/metrics")
                        .requireSuccess()
                        .body())
                .contains("sluice_streams{environment=\"canary\"", "jvm_memory_used_bytes")
                .doesNotContain("production", "Held", "mailers");
    }

    @Test
    void unknownPathsAndRedisConnectionsAddNoSeries() {
        for (String path : List.of(
                "/made-up-1",
                "/api/v1/made-up-2",
                "/api/v1/flags/made-up-3",
                "/q/health/made-up-4",
                "/slack/madeup5")) {
            fixture.first.asAnonymous().get(path);
            fixture.first.asAdmin().get(path);
        }
        fixture.first.asAnonymous().sendRequest("MADEUP", "/", "");

        assertThat(fixture.scrapeMetrics(fixture.first))
                .doesNotContainIgnoringCase("made-up", "madeup")
                .doesNotContainPattern("[0-9a-f]{8}[-_][0-9a-f]{4}[-_]");
    }

    @Test
    void unresponsiveStoreIsMarkedDownAndItsSeriesAreOmitted() {
        fixture.redis.suspend();
        try {
            assertThat(scrapeValues("sluice_source_up", "source", "sidekiq")).containsExactly(0.0, 0.0);
            assertThat(fixture.scrapeMetrics(fixture.first))
                    .contains("sluice_controls{", "sluice_streams{")
                    .doesNotContain("sluice_set_jobs{");
        } finally {
            fixture.redis.resume();
        }

        await("the store is marked up")
                .until(() -> scrapeValues("sluice_source_up", "source", "sidekiq"), List.of(1.0, 1.0)::equals);
    }

    @Test
    void missingAlertChannelIsReportedInLogListAndMetric() {
        String warning = "Alerts and reminders in production have no destination";

        assertThat(fixture.first.getLog()).contains(warning, "SLUICE_SLACK_ALERT_CHANNEL");
        assertThat(fixture.first.runCommand("alert list").getText()).contains(warning);
        assertThat(scrapeValues("sluice_alerts_undeliverable")).containsExactly(1.0, 1.0);
    }

    /** Returns the metric's values in production on each replica. {@code labels} alternates names and values. */
    private List<Double> scrapeValues(String name, String... labels) {
        return Stream.of(fixture.first, fixture.second)
                .flatMap(replica -> MetricSample.parseAll(fixture.scrapeMetrics(replica)).stream())
                .filter(sample -> sample.name().equals(name)
                        && "production".equals(sample.labels().get("environment")))
                .filter(sample -> IntStream.range(0, labels.length / 2)
                        .allMatch(i -> labels[2 * i + 1].equals(sample.labels().get(labels[2 * i]))))
                .map(MetricSample::value)
                .toList();
    }

    /**
     * Returns whether {@code sample} matches {@code selector}, ignoring the label {@code job}, which Prometheus adds.
     */
    private static boolean matchesSelector(MatchResult selector, MetricSample sample) {
        return sample.name().equals(selector.group(1))
                && LABEL_MATCHER
                        .matcher(requireNonNullElse(selector.group(2), ""))
                        .results()
                        .filter(matcher -> !matcher.group(1).equals("job"))
                        .allMatch(matcher -> {
                            String value = sample.labels().get(matcher.group(1));
                            return value != null
                                    && value.matches(matcher.group(3))
                                            != matcher.group(2).equals("!=");
                        });
    }
}
