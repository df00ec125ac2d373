package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.BYSTANDER;
import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName.MESSAGE_GROUP_ID;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.Message;

/** Tests diversions of a FIFO queue, whose consumers forward the messages in order. */
class SqsFifoFlowTest extends SqsFlowTestBase {
    @Test
    void forwardsOnlyTheDivertedTenantsMessagesInSendOrder() {
        createQueues(true);
        setDiversion(true);
        List<String> ids = IntStream.range(0, 60)
                .mapToObj(i -> {
                    engine.sendMessage(BYSTANDER, "quiet" + i, "globex", Map.of("tenant", "globex"));
                    return engine.sendMessage(TARGET, "flood" + i, "acme", ACME);
                })
                .toList();

        engine.restartConsumer(rules.client(), identity());
        await("all have run").until(() -> targetMessages.size() + engine.handled.size() >= 120 && engine.isIdle());

        assertThat(targetMessages).map(Message::body).isEqualTo(EngineContractBase.createKeys("flood", 60));
        assertThat(targetMessages).map(Message::messageId).isEqualTo(ids);
        assertThat(targetMessages).allSatisfy(message -> {
            assertThat(message.attributes()).containsEntry(MESSAGE_GROUP_ID, "acme");
            assertThat(message.messageAttributes()).containsOnlyKeys("tenant", "worker");
        });
        assertThat(engine.handled).map(Message::body).isEqualTo(EngineContractBase.createKeys("quiet", 60));
        assertThat(engine.traffic.received).doesNotHaveDuplicates();
        assertThat(engine.traffic.forwardedBatchSizes).anyMatch(size -> size > 1);
    }

    @Test
    void delaysForwardingUntilTheDiversionHasPropagated() {
        createQueues(true);
        long beforeNanos = System.nanoTime();
        setDiversion(true);
        engine.sendMessage(TARGET, "first", "acme", ACME);

        engine.restartConsumer(rules.client(), identity());
        await("it has been forwarded").until(() -> !engine.traffic.forwardedBatchSizes.isEmpty());

        assertThat(Duration.ofNanos(System.nanoTime() - beforeNanos)).isGreaterThan(Duration.ofMillis(2_990));
        assertThat(engine.traffic.received).containsExactly("first");
    }

    @Test
    void keepsMessagesBehindADeferredOneInFlightWithoutAnotherReceive() {
        createQueues(true);
        setDiversion(true);
        rules.defer("MailJob");
        List<String> behind = EngineContractBase.createKeys("behind", 5);
        engine.sendMessage(BYSTANDER, "flood0", "shared", ACME);
        engine.sendMessage(BYSTANDER, "flood1", "shared", ACME);
        engine.sendMessage(TARGET, "held", "shared", Map.of());
        behind.forEach(key -> engine.sendMessage(BYSTANDER, key, "shared", Map.of()));
        engine.sendMessage(BYSTANDER, "flood2", "shared", ACME);

        engine.restartConsumer(rules.client(), settings -> settings.threads(1));
        await("the message is deferred twice")
                .until(() -> rules.counts("MailJob").deferred() >= 2);
        assertThat(engine.traffic.received).containsAll(behind);
        assertThat(engine.handled).isEmpty();

        rules.resume("MailJob");
        await("all have run").until(() -> targetMessages.size() == 3 && engine.isIdle());
        assertThat(engine.handled.subList(1, 6)).map(Message::body).isEqualTo(behind);
        assertThat(targetMessages).map(Message::body).containsExactly("flood0", "flood1", "flood2");
        assertThat(engine.traffic.received).doesNotHaveDuplicates();
    }

    @Test
    void forwardsMessagesUnderAQueueHoldInOrderOnlyAfterResume() {
        createQueues(true);
        setDiversion(true);
        rules.defer("MailJob", Map.of("queue", engine.getQueueName()));
        engine.sendMessage(BYSTANDER, "flood0", "acme", ACME);
        engine.sendMessage(BYSTANDER, "flood1", "acme", ACME);
        engine.sendMessage(TARGET, "held", "acme", ACME);
        engine.sendMessage(BYSTANDER, "behind", "acme", ACME);

        engine.restartConsumer(rules.client(), settings -> settings.threads(1));
        await("the message is deferred or has run")
                .until(() -> targetMessages.size() >= (rules.counts("MailJob").deferred() > 0 ? 2 : 3));
        assertThat(targetMessages).map(Message::body).containsExactly("flood0", "flood1");

        rules.resume("MailJob");
        await("all have run").until(() -> targetMessages.size() == 4 && engine.isIdle());
        assertThat(targetMessages).map(Message::body).containsExactly("flood0", "flood1", "held", "behind");
        assertThat(engine.handled).isEmpty();
    }

    @Test
    void keepsTheWorkerNameOfAMessageAtTheAttributeLimit() {
        createQueues(true);
        setDiversion(true);
        sqs.getClient()
                .sendMessage(buildMessageAtAttributeLimit("full")
                        .messageGroupId("acme")
                        .messageDeduplicationId("full")
                        .build());

        engine.restartConsumer(rules.client(), identity());
        await("it has arrived").until(() -> !targetMessages.isEmpty());

        assertThat(rules.counts(target).ran()).isZero();
        assertThat(rules.counts(engine.getQueueName()).ran()).isEqualTo(1);
    }

    @Test
    void neitherRunsNorLosesNorReordersAMessageWhoseForwardFails() {
        createQueues(true);
        setDiversion(true);
        List<String> keys = EngineContractBase.createKeys("flood", 15);
        keys.forEach(key -> engine.sendMessage(TARGET, key, "acme", ACME));
        engine.traffic.rejectForwards = true;

        engine.restartConsumer(rules.client(), identity());
        await("a forward has failed").until(() -> engine.countRejectedReschedules() > 0);
        engine.traffic.rejectForwards = false;
        await("all have arrived").until(() -> targetMessages.size() >= keys.size() && engine.isIdle());

        assertThat(targetMessages).map(Message::body).isEqualTo(keys);
        assertThat(engine.handled).isEmpty();
    }

    @Test
    void deduplicatesAMessageThatIsForwardedTwice() {
        createQueues(true);
        setDiversion(true);
        setVisibility(1);
        await("the forwarding delay has elapsed")
                .until(() -> rules.client()
                        .attempt("MailJob", null, engine.getQueueName(), () -> ACME)
                        .getForwardingDelay()
                        .isZero());
        engine.sendMessage(TARGET, "first", "acme", ACME);
        engine.traffic.rejectDeletes = true;

        engine.restartConsumer(rules.client(), identity());
        await("it has been forwarded twice").until(() -> engine.traffic.forwardedBatchSizes.size() >= 2);
        engine.traffic.rejectDeletes = false;
        engine.sendMessage(TARGET, "second", "acme", ACME);
        await("the next has arrived").until(() -> targetMessages.size() >= 2 && engine.isIdle());

        assertThat(targetMessages).map(Message::body).containsExactly("first", "second");
    }
}
