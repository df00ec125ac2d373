package dev.sluice.acceptance.diagnosis;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import dev.sluice.sdk.Sluice;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Causes each kind of incident with real jobs and the production intervals, concurrently and each in its own queue. A
 * diagnosis needs one minute of baseline history first, so the class takes about three minutes.
 */
@Tag("extended")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class QueueWhyTest {
    private static final Map<String, LiveQueue> QUEUES = new HashMap<>();

    private static DiagnosisFixture fixture;
    private static HistoryClient history;
    private static Sluice clientToStop;
    private static Instant incidentStart;

    @BeforeAll
    static void recordBaseline() {
        fixture = new DiagnosisFixture();
        history = new HistoryClient(fixture.first.asAdmin());
        List<Sluice> sharedClients = fixture.connectTwoClients();
        Stream.of(
                        "calm",
                        "surge",
                        "flood",
                        "newcomer",
                        "broad",
                        "slow",
                        "hung",
                        "storm",
                        "paused",
                        "held",
                        "limited",
                        "dropped",
                        "broken")
                .forEach(name -> QUEUES.put(name, new LiveQueue(name, sharedClients, true)));
        QUEUES.put("blind", new LiveQueue("blind", sharedClients, false));
        List<Sluice> dedicatedClients = fixture.connectTwoClients();
        QUEUES.put("fewer", new LiveQueue("fewer", dedicatedClients, true));
        clientToStop = dedicatedClients.getFirst();
        await("one minute of baseline is stored")
                .until(() ->
                        history.getValues("queues/fewer", "completedPerSecond").size() >= 6);
    }

    @AfterAll
    static void stopQueuesAndReplicas() {
        QUEUES.values().forEach(LiveQueue::close);
        fixture.close();
    }

    @Test
    @Order(1)
    void historySumsReportsOfBothReplicas() {
        assertThat(getMedian("queues/fewer", "completedPerSecond"))
                .isCloseTo(LiveQueue.JOBS_PER_SECOND, withinPercentage(15));
        assertThat(getMedian("queues/calm", "enqueuedPerSecond"))
                .isCloseTo(LiveQueue.JOBS_PER_SECOND, withinPercentage(15));
        assertThat(getMedian("queues/calm", "processes")).isCloseTo(2, within(0.25));
        assertThat(getMedian("workers/calm.Mail", "completedPerSecond"))
                .isCloseTo(LiveQueue.JOBS_PER_SECOND / 2.0, withinPercentage(15));
    }

    @Test
    @Order(2)
    void weekOfHistoryHasHalfHourBuckets() {
        assertThat(history.getSeries("queues/calm?last=7d").get("stepSeconds").getAsInt())
                .isEqualTo(1_800);
    }

    @Order(3)
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            surge    | worker-surge | a surge of surge.Mail jobs          | limit set surge.Mail --rate
            blind    | worker-surge | a surge of blind.Report jobs        | limit set blind.Report --rate
            flood    | tenant-surge | flood.Mail jobs from tenant=acme inc | jobs defer flood.Mail --tenant "acme inc"
            newcomer | new-worker   | a new worker, newcomer.Backfill     | jobs defer newcomer.Backfill
            broad    | broad-surge  | from no single worker or tenant     |
            slow     | slower-jobs  | slow.Report jobs have become slower | limit set slow.Report --concurrency 2
            hung     | slower-jobs  | hung.Mail jobs start and do not finish | limit set hung.Mail --concurrency 2
            fewer    | fewer-workers | fewer processes consume it         | workers
            storm    | retry-storm  | storm.Mail jobs are failing         | jobs defer storm.Mail
            paused   | control      | it is paused                        | queue resume paused
            held     | control      | a flag holds held.Mail jobs         | jobs resume held.Mail
            limited  | control      | a limit holds limited.Mail jobs     | limit delete limited.Mail
            dropped  | control      | a flag drops dropped.Mail jobs      | jobs resume dropped.Mail
            broken   | control      | an open breaker holds broken.Mail   |
            calm     | healthy      | is healthy                          |
            """)
    void diagnosisNamesCauseAndSuggestsValidCommand(
            String queue, String expectedCause, String expectedText, String expectedCommand) {
        startIncidentsOnce();

        JsonObject diagnosis = await("the cause is diagnosed")
                .until(
                        () -> fixture.second.runCommand("queue why " + queue),
                        reply -> reply.getText().contains(expectedText)
                                && reply.getData().get("cause").getAsString().equals(expectedCause))
                .getData();
        await("the other replica diagnoses the same cause")
                .until(
                        () -> fixture.first
                                .asAdmin()
                                .get("/api/v1/queues/" + queue + "/why")
                                .requireSuccess()
                                .getJson(),
                        other -> other.get("cause").getAsString().equals(expectedCause));

        if (!expectedCause.equals("healthy")) {
            assertThat(Instant.parse(diagnosis.get("onset").getAsString()))
                    .isBetween(incidentStart.minusSeconds(20), incidentStart.plusSeconds(30));
        }
        if (expectedCommand != null) {
            assertThat(diagnosis.get("command").getAsString()).startsWith(expectedCommand);
            fixture.first.runCommand(diagnosis.get("command").getAsString());
        }
    }

    @Test
    @Order(4)
    void suggestedHoldsDrainTheirQueues() {
        Stream.of("flood", "newcomer", "storm")
                .forEach(queue -> await(queue + " is drained")
                        .until(() -> QUEUES.get(queue).getDepth() < 10));
    }

    @Test
    @Order(5)
    void appliedLimitIsNotSuggestedAgain() {
        await("the diagnosis names the limit")
                .until(
                        () -> fixture.first.runCommand("queue why surge").getText(),
                        text -> text.contains("Sluice is limiting surge.Mail jobs")
                                && !text.contains("Try: limit set"));
    }

    private static void startIncidentsOnce() {
        if (incidentStart != null) {
            return;
        }
        incidentStart = Instant.now();
        QUEUES.get("surge").startProducer("Mail", null, 60);
        QUEUES.get("blind").startProducer("Report", null, 60);
        QUEUES.get("flood").startProducer("Mail", "acme inc", 60);
        QUEUES.get("newcomer").startProducer("Backfill", null, 60);
        QUEUES.get("broad").startProducer("Mail", null, 30);
        QUEUES.get("broad").startProducer("Report", null, 30);
        QUEUES.get("slow").setJobDuration("Report", 8 * LiveQueue.JOB_MILLIS);
        QUEUES.get("hung").setJobDuration("Mail", Integer.MAX_VALUE);
        QUEUES.get("storm").failJobs("Mail");
        QUEUES.get("fewer").stopProcess(clientToStop);
        fixture.first.runCommand("queue pause paused");
        fixture.first.runCommand("jobs defer held.Mail");
        fixture.first.runCommand("jobs drop dropped.Mail --ignore-feature-flag-consistency-check");
        fixture.first.runCommand("limit set broken.Mail --breaker 50%");
        QUEUES.get("broken").failJobs("Mail");
        fixture.first.runCommand("limit set limited.Mail --rate 1/s");
    }

    private static double getMedian(String path, String field) {
        List<Double> sortedValues =
                history.getValues(path, field).stream().sorted().toList();
        return sortedValues.get(sortedValues.size() / 2);
    }
}
