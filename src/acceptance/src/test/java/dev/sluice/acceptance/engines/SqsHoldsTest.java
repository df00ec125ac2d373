package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.BYSTANDER;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;
import static dev.sluice.testbed.slack.FakeSlack.ALERT_CHANNEL;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engines.sqs.SluiceSqs;
import dev.sluice.engines.sqs.internal.ConsumerThreads;
import dev.sluice.engines.sqs.internal.MessageExtractors;
import dev.sluice.engines.sqs.internal.QueueClient;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.engines.LocalSqs;
import dev.sluice.testbed.slack.FakeSlack;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;

/** Tests the SQS-specific behavior of holds. Each test starts with {@code MailJob} deferred. */
class SqsHoldsTest {
    private static FakeSlack slack;
    private static SluiceServer server;
    private static LocalSqs sqs;
    private static String token;

    private Sluice sluice;
    private SqsEngine engine;
    private ConsumerThreads offsetConsumer;
    private volatile Duration clockOffset = Duration.ZERO;

    @BeforeAll
    static void startServers() {
        slack = FakeSlack.start();
        // Uses the environment canary: changes in production are announced in the alert channel, where they would delay
        // the expected warnings.
        server = SluiceServer.start(slack.getFullSettings(Map.of("SLUICE_ENVIRONMENTS", "canary")));
        token = server.createToken("worker");
        sqs = new LocalSqs();
    }

    @AfterAll
    static void stopServers() {
        sqs.close();
        server.close();
        slack.close();
    }

    @BeforeEach
    void deferMailJobAndConnect(@TempDir Path cache) {
        server.runCommand("jobs defer MailJob");
        sluice = Sluice.builder(server.getUrl().toString(), token)
                .cacheDirectory(cache)
                .connect();
    }

    @AfterEach
    void closeConsumers() {
        if (offsetConsumer != null) {
            offsetConsumer.close();
        }
        engine.close();
        sluice.close();
    }

    @Test
    void deliversAResentMessageUnchanged() {
        engine = new SqsEngine(sqs, false, 5);
        String id = engine.sendMessage(TARGET, "Grüße\n", null, Map.of("tenant", "acme"));
        engine.makeJobsDue();
        engine.restartConsumer(sluice, identity());
        await("it has been resent twice").until(() -> engine.countDeferrals("Grüße\n") >= 2);

        resumeAndDrain();

        assertThat(engine.handled).singleElement().satisfies(message -> {
            assertThat(message.messageId()).isEqualTo(id);
            assertThat(message.body()).isEqualTo("Grüße\n");
            assertThat(SluiceSqs.attributesOf(message)).isEqualTo(Map.of("tenant", "acme", "worker", "MailJob"));
        });
    }

    @Test
    void grantsNoExtraAttemptsForDeferralsBetweenFailures() {
        engine = new SqsEngine(sqs, false, 4);
        engine.enqueue(TARGET, EngineDriver.FAILING, Map.of());
        engine.makeJobsDue();
        server.runCommand("feature set run_jobs_MailJob 20 --actors");
        engine.restartConsumer(sluice, identity());

        await("it is a dead letter").until(() -> engine.isDiscarded(EngineDriver.FAILING));

        assertThat(engine.listAttempts(EngineDriver.FAILING)).containsExactly(1, 2, 3, 4);
    }

    @Test
    void keepsAMessageWithTenAttributesInFlight() {
        engine = new SqsEngine(sqs, false, 5);
        engine.enqueue(TARGET, "full", IntStream.range(0, 9).boxed().collect(Collectors.toMap(i -> "a" + i, _ -> "v")));
        engine.restartConsumer(sluice, identity());
        await("the message is deferred").until(() -> engine.traffic.countHolds("full") > 0);

        resumeAndDrain();

        assertThat(engine.listAttempts("full")).containsExactly(1);
        assertThat(engine.handled.get(0).messageAttributes()).hasSize(10);
        assertThat(engine.traffic.resent).isEmpty();
    }

    @Test
    void doesNotRetryACopyThatSqsRejectsPermanently() {
        engine = new SqsEngine(sqs, false, 5);
        engine.enqueue(TARGET, "large", Map.of());
        engine.traffic.rejectionStatus = 400;
        consumeWithClockOffset();
        await("the copy is refused").until(() -> engine.countRejectedReschedules() > 0);
        engine.traffic.rejectionStatus = 0;

        advanceThroughRenewals("large", 2);
        resumeAndDrain();

        assertThat(engine.traffic.resent).isEmpty();
        assertThat(engine.listAttempts("large")).containsExactly(1);
    }

    @Test
    void keepsFifoGroupOrderAndUsesOneReceivePerRestart() {
        engine = new SqsEngine(sqs, true, 10);
        engine.sendMessage(TARGET, "first", "acme", Map.of());
        engine.sendMessage(BYSTANDER, "second", "acme", Map.of());
        engine.sendMessage(TARGET, "third", "acme", Map.of());
        engine.sendMessage(BYSTANDER, "other", "globex", Map.of());
        engine.restartConsumer(sluice, identity());
        await("the first message is deferred")
                .until(() -> engine.countDeferrals("first") == 1 && engine.handled.size() == 1);

        engine.stopConsumer();
        assertThat(engine.traffic.visibilityChanges).endsWith(new SqsCallRecorder.VisibilityChange("first", 0));
        engine.restartConsumer(sluice, identity());
        await("the next consumer holds it").until(() -> engine.countDeferrals("first") == 2);
        resumeAndDrain();

        assertThat(engine.handled).extracting(Message::body).containsExactly("other", "first", "second", "third");
        assertThat(engine.traffic.received).containsExactlyInAnyOrder("first", "first", "second", "third", "other");
    }

    @Test
    void extendsVisibilityByAtMostFiveMinutesWithoutAReceive() {
        engine = new SqsEngine(sqs, true, 10);
        engine.enqueue(TARGET, "long", Map.of());
        consumeWithClockOffset();

        advanceThroughRenewals("long", 4);
        resumeAndDrain();

        assertThat(engine.traffic.received).containsExactly("long");
        assertThat(engine.traffic.visibilityChanges).allMatch(call -> call.seconds() <= 300);
        assertThat(engine.traffic.visibilityChanges)
                .endsWith(new SqsCallRecorder.VisibilityChange("long", LocalSqs.VISIBILITY_SECONDS));
    }

    @Test
    void runsDeferredFifoJobsUnderAPercentageOnTheirFirstReceive() {
        engine = new SqsEngine(sqs, true, 1);
        List<String> keys = IntStream.range(0, 20).mapToObj(i -> "job" + i).toList();
        keys.forEach(key -> engine.enqueue(TARGET, key, Map.of()));
        engine.restartConsumer(sluice, identity());
        await("all messages are deferred").until(() -> keys.stream().allMatch(key -> engine.countDeferrals(key) > 0));

        server.runCommand("feature set run_jobs_MailJob 80 --actors");
        await("all have run").until(engine::isIdle);

        assertThat(keys).allMatch(key -> engine.listAttempts(key).equals(List.of(1)));
    }

    @Test
    void alertsOnceNearTheRedriveLimitAndTheRetentionPeriod() {
        engine = new SqsEngine(sqs, true, 2);
        engine.enqueue(TARGET, "old", Map.of());
        engine.enqueue(TARGET, "older", Map.of());
        clockOffset = Duration.ofHours(80);
        consumeWithClockOffset();
        String messagePrefix = "Queue " + engine.getQueueName() + " in canary: Held MailJob jobs ";

        slack.getWebApi()
                .awaitPost(ALERT_CHANNEL, messagePrefix + "are past three quarters of the queue's retention of 96h");
        slack.getWebApi().awaitPost(ALERT_CHANNEL, messagePrefix + "have used 1 of the 2 receives");

        assertThat(slack.getWebApi().findPosts(ALERT_CHANNEL, messagePrefix)).hasSize(2);
        assertThat(server.getLog()).contains(messagePrefix);
    }

    @Test
    void defersAMessageWhoseWorkerExtractorThrows() {
        engine = new SqsEngine(sqs, false, 5);
        engine.enqueue(BYSTANDER, "odd", Map.of());
        engine.restartConsumer(
                sluice, builder -> builder.worker(message -> message.body().substring(10)));

        await("it is resent").until(() -> engine.countDeferrals("odd") == 1);

        assertThat(engine.handled).isEmpty();
    }

    @Test
    void failsImmediatelyOnAnUnknownQueueUrl() {
        engine = new SqsEngine(sqs, false, 5);

        assertThatThrownBy(() ->
                        SluiceSqs.consume(sluice, sqs.getClient(), engine.queues.url() + "x", engine::handleMessage))
                .isInstanceOf(QueueDoesNotExistException.class);
    }

    private void consumeWithClockOffset() {
        offsetConsumer = new ConsumerThreads(
                sluice,
                new QueueClient(engine.recordedClient, engine.queues.url()),
                new MessageExtractors((_, _) -> "MailJob", SluiceSqs::attributesOf),
                engine::handleMessage,
                Duration.ofSeconds(1),
                () -> Instant.now().plus(clockOffset));
        offsetConsumer.startThreads(2);
    }

    private void advanceThroughRenewals(String key, int count) {
        for (int i = 1; i <= count; i++) {
            int holds = i;
            await("the hold is renewed").until(() -> engine.traffic.countHolds(key) >= holds);
            clockOffset = clockOffset.plusSeconds(110);
        }
    }

    private void resumeAndDrain() {
        server.runCommand("jobs resume MailJob");
        await("the queue is empty").until(() -> !engine.handled.isEmpty() && engine.isIdle());
    }
}
