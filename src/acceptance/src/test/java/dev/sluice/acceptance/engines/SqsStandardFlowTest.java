package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static dev.sluice.testbed.Polling.await;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Limit;
import dev.sluice.core.flow.Rate;
import dev.sluice.engines.sqs.SluiceSqs;
import dev.sluice.engines.sqs.SqsProducer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** Tests routes, diversions and limits on a standard queue. */
class SqsStandardFlowTest extends SqsFlowTestBase {
    @Test
    void doesNotForwardAMessageThatWouldLoseItsId() {
        createQueues(false);
        setDiversion(false);
        sqs.getClient().sendMessage(buildMessageAtAttributeLimit("nameless").build());
        Map<String, String> nine =
                EngineContractBase.createKeys("a", 8).stream().collect(Collectors.toMap(a -> a, a -> a));
        nine.putAll(ACME);
        engine.enqueue(TARGET, "named", nine);

        engine.restartConsumer(rules.client(), identity());
        await("both have run").until(() -> targetMessages.size() + engine.handled.size() == 2);

        assertThat(engine.handled).map(Message::body).containsExactlyInAnyOrder("nameless", "named");
        assertThat(targetMessages).isEmpty();
    }

    @Test
    void divertsQueuedAndNewMessagesUnderTheirOriginalWorkerName() {
        createQueues(false);
        SqsProducer producer = SluiceSqs.producer(rules.client(), sqs.getClient(), engine.queues.url());
        sqs.getClient()
                .sendMessage(
                        buildMessage("waiting").queueUrl(engine.queues.url()).build());
        setDiversion(false);

        assertThat(producer.send(buildMessage("new").build()).queue()).isEqualTo(target);
        engine.restartConsumer(rules.client(), identity());
        await("both have arrived")
                .until(() -> rules.counts(engine.getQueueName()).succeeded() == 2);

        assertThat(targetMessages).map(Message::body).containsExactlyInAnyOrder("waiting", "new");
        assertThat(engine.traffic.received).containsExactly("waiting");
    }

    @Test
    void doesNotForwardAMessageWhoseDiversionsFormACycle() {
        createQueues(false);
        Diversion forward = new Diversion(engine.getQueueName(), "tenant", "acme", target, false, null);
        Diversion reverse = new Diversion(target, "tenant", "acme", engine.getQueueName(), false, null);
        rules.setFlow(new Flow(List.of(), List.of(), List.of(), List.of(forward, reverse)));
        engine.enqueue(TARGET, "circling", ACME);

        engine.restartConsumer(rules.client(), identity());
        await("it has run or moved").until(() -> engine.handled.size() + engine.traffic.forwardedBatchSizes.size() > 0);

        assertThat(engine.traffic.forwardedBatchSizes).isEmpty();
    }

    @Test
    void appliesARouteUnlessItsQueueIsMissingOrIncompatible() {
        createQueues(false);
        SqsProducer producer = SluiceSqs.producer(rules.client(), sqs.getClient(), engine.queues.url());

        setRoute(target);
        assertThat(producer.send(buildMessage("routed").build()).queue()).isEqualTo(target);
        for (String invalidQueue : List.of("nowhere", "ordered.fifo", "../mail:urgent")) {
            setRoute(invalidQueue);
            assertThat(producer.send(buildMessage(invalidQueue).build()).queue())
                    .isEqualTo(engine.getQueueName());
        }
        engine.restartConsumer(rules.client(), identity());

        await("all have run").until(() -> targetMessages.size() == 1 && engine.handled.size() == 3);
    }

    @Test
    void rejectsAMessageAtTheAttributeLimit() {
        createQueues(false);
        SendMessageRequest full = buildMessage("full")
                .messageAttributes(EngineContractBase.createKeys("a", 10).stream()
                        .collect(Collectors.toMap(name -> name, SqsEngine::createStringAttribute)))
                .build();

        assertThatThrownBy(() -> SluiceSqs.producer(rules.client(), sqs.getClient(), engine.queues.url())
                        .send(full))
                .hasMessageContaining("Sluice needs one");
    }

    @Test
    void extendsAShortVisibilityTimeoutWhileWaitingForAPermit() {
        createQueues(false);
        setVisibility(5);
        Limit limit = new Limit("MailJob", Rate.perSecond(100), null, null, null, null, null, false);
        rules.setFlow(new Flow(List.of(), List.of(limit), List.of(), List.of()));
        engine.enqueue(TARGET, "limited", Map.of());

        engine.restartConsumer(rules.client(), identity());
        await("it has run").until(() -> !engine.handled.isEmpty());

        assertThat(engine.traffic.visibilityChanges)
                .map(SqsCallRecorder.VisibilityChange::seconds)
                .containsExactly(30, 5);
    }

    @Test
    void keepsRefreshingQueueAttributesAfterASecondConsumerCloses() {
        createQueues(false);
        engine.restartConsumer(rules.client(), identity());
        await("the periodic refresh has begun").until(() -> engine.traffic.attributeReadCount.get() >= 2);

        SluiceSqs.builder(rules.client(), sqs.getClient(), engine.queues.url())
                .pollWait(Duration.ofSeconds(1))
                .consume(targetMessages::add)
                .close();

        long before = engine.traffic.attributeReadCount.get();
        await("it has read them again").until(() -> engine.traffic.attributeReadCount.get() > before);
    }
}
