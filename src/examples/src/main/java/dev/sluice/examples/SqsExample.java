package dev.sluice.examples;

import dev.sluice.engines.sqs.SluiceSqs;
import dev.sluice.engines.sqs.SqsProducer;
import dev.sluice.sdk.Sluice;
import java.net.URI;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** An SQS consumer, with its queue in an ElasticMQ inside this process. It needs no AWS account. */
public final class SqsExample {
    private SqsExample() {}

    public static void main(String[] args) throws Exception {
        Sluice sluice = ExampleSupport.connectClient();
        SqsClient sqs = startLocalSqs();
        String queueUrl = sqs.createQueue(request -> request.queueName("mail")).queueUrl();

        SluiceSqs.consume(sluice, sqs, queueUrl, message -> ExampleSupport.sendMail(Integer.parseInt(message.body())));

        SqsProducer producer = SluiceSqs.producer(sluice, sqs, queueUrl);
        ExampleSupport.enqueueForever(
                "mail",
                number -> producer.send(SendMessageRequest.builder()
                        .messageBody(Integer.toString(number))
                        .build()));
    }

    /** Configures the client explicitly, so that it does not look up AWS settings or credentials. */
    private static SqsClient startLocalSqs() {
        int port = SQSRestServerBuilder.withInterface("127.0.0.1")
                .withDynamicPort()
                .start()
                .waitUntilStarted()
                .localAddress()
                .getPort();
        return SqsClient.builder()
                .endpointOverride(URI.create("http://127.0.0.1:" + port))
                .region(Region.US_EAST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("none", "none")))
                .build();
    }
}
