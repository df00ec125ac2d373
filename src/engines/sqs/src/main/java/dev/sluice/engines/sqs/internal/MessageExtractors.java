package dev.sluice.engines.sqs.internal;

import static java.util.Objects.requireNonNull;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Attempt;
import dev.sluice.sdk.Sluice;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import software.amazon.awssdk.services.sqs.model.Message;

/**
 * The application's functions that extract a worker name and attributes from a message. Either may throw.
 *
 * @param worker also receives the name of the message's original destination queue
 */
public record MessageExtractors(
        BiFunction<Message, String, String> worker, Function<Message, Map<String, String>> attributes) {

    record ParsedJob(String worker, Attempt attempt) {}

    String extractWorker(Message message, String homeQueue) {
        return requireNonNull(worker.apply(message, homeQueue), "the worker's name is null");
    }

    ParsedJob parseJob(Sluice sluice, String queue, ReceivedMessage delivery) {
        Message message = delivery.restoreOriginal();
        JobIdentity identity = delivery.getJobIdentity(queue);
        String name;
        try {
            name = extractWorker(message, identity.homeQueue());
        } catch (RuntimeException failure) {
            // Treats a failed worker function like a failed attribute function: the SDK logs the error and defers
            // the job.
            return new ParsedJob(queue, sluice.attempt(queue, identity.jobId(), queue, () -> {
                throw failure;
            }));
        }
        return new ParsedJob(
                name,
                sluice.attempt(
                        name,
                        identity.jobId(),
                        queue,
                        () -> Admission.addStamp(attributes.apply(message), identity.uniqueStamp())));
    }
}
