package dev.sluice.acceptance.engines;

import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Flow;
import dev.sluice.core.flow.Route;
import dev.sluice.engines.sqs.SluiceSqs;
import dev.sluice.sdk.TestSluice;
import dev.sluice.testbed.engines.LocalSqs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** A source queue, and a target queue with its own consumer, for tests of routes and diversions on SQS. */
@Execution(CONCURRENT)
abstract class SqsFlowTestBase {
    static final Map<String, String> ACME = Map.of("tenant", "acme");

    static LocalSqs sqs;

    final TestSluice rules = new TestSluice();
    final List<Message> targetMessages = new CopyOnWriteArrayList<>();
    SqsEngine engine;
    SluiceSqs targetConsumer;
    String target;

    @BeforeAll
    static void startSqs() {
        sqs = new LocalSqs();
    }

    @AfterAll
    static void stopSqs() {
        sqs.close();
    }

    @AfterEach
    void closeConsumers() {
        engine.close();
        targetConsumer.close();
    }

    void createQueues(boolean fifo) {
        engine = new SqsEngine(sqs, fifo, 100);
        String url = sqs.createQueue(fifo, 100).url();
        target = url.substring(url.lastIndexOf('/') + 1);
        targetConsumer = SluiceSqs.builder(rules.client(), sqs.getClient(), url)
                .pollWait(Duration.ofSeconds(1))
                .consume(targetMessages::add);
    }

    void setVisibility(int seconds) {
        sqs.getClient()
                .setQueueAttributes(request -> request.queueUrl(engine.queues.url())
                        .attributesWithStrings(Map.of("VisibilityTimeout", Integer.toString(seconds))));
    }

    void setDiversion(boolean byConsumers) {
        Diversion diversion = new Diversion(engine.getQueueName(), "tenant", "acme", target, byConsumers, null);
        rules.setFlow(new Flow(List.of(), List.of(), List.of(), List.of(diversion)));
    }

    void setRoute(String queue) {
        rules.setFlow(new Flow(List.of(), List.of(), List.of(new Route("tenant=acme", queue)), List.of()));
    }

    /** Returns a message with the maximum number of attributes that SQS allows, none of which names a worker. */
    SendMessageRequest.Builder buildMessageAtAttributeLimit(String body) {
        var attributes = EngineContractBase.createKeys("a", 9).stream()
                .collect(Collectors.toMap(name -> name, SqsEngine::createStringAttribute));
        attributes.put("tenant", SqsEngine.createStringAttribute("acme"));
        return buildMessage(body).queueUrl(engine.queues.url()).messageAttributes(attributes);
    }

    static SendMessageRequest.Builder buildMessage(String body) {
        return SendMessageRequest.builder()
                .messageBody(body)
                .messageAttributes(Map.of("tenant", SqsEngine.createStringAttribute("acme")));
    }
}
