package dev.sluice.testbed.engines;

import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * An ElasticMQ server on the loopback interface. Its clients are fully configured, so the AWS SDK looks up no region or
 * credentials.
 */
public final class LocalSqs implements AutoCloseable {
    public static final int VISIBILITY_SECONDS = 120;

    private final SQSRestServer server =
            SQSRestServerBuilder.withInterface("127.0.0.1").withDynamicPort().start();
    private final URI endpoint = URI.create(
            "http://127.0.0.1:" + server.waitUntilStarted().localAddress().getPort());
    private final SqsClient client = createClient();
    private final AtomicInteger queueCount = new AtomicInteger();

    public record QueueUrls(String url, String deadLetterUrl) {}

    public SqsClient getClient() {
        return client;
    }

    public SqsClient createClient(ExecutionInterceptor... interceptors) {
        return createEndpointClient(endpoint, interceptors);
    }

    URI getEndpoint() {
        return endpoint;
    }

    static SqsClient createEndpointClient(URI endpoint, ExecutionInterceptor... interceptors) {
        return SqsClient.builder()
                .endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("none", "none")))
                .overrideConfiguration(settings -> settings.executionInterceptors(List.of(interceptors)))
                .build();
    }

    /** Creates a queue with a dead-letter queue, to which a message moves after {@code maxReceives} receives. */
    public QueueUrls createQueue(boolean fifo, int maxReceives) {
        String name = "jobs" + queueCount.incrementAndGet() + (fifo ? ".fifo" : "");
        Map<String, String> settings = new HashMap<>(fifo ? Map.of("FifoQueue", "true") : Map.of());
        String deadLetterUrl = createQueue("dead-" + name, settings);
        settings.put("VisibilityTimeout", Integer.toString(VISIBILITY_SECONDS));
        settings.put(
                "RedrivePolicy",
                "{\"deadLetterTargetArn\": \"arn:aws:sqs:elasticmq:000000000000:dead-%s\", \"maxReceiveCount\": \"%d\"}"
                        .formatted(name, maxReceives));
        return new QueueUrls(createQueue(name, settings), deadLetterUrl);
    }

    public String createQueue(String name, Map<String, String> settings) {
        return client.createQueue(request -> request.queueName(name).attributesWithStrings(settings))
                .queueUrl();
    }

    @Override
    public void close() {
        client.close();
        server.stopAndWait();
    }
}
