package dev.sluice.engines.sqs.internal;

import static dev.sluice.core.flow.EngineCapability.MULTIPLE_QUEUES;
import static dev.sluice.core.flow.EngineCapability.ORDERED_FORWARDING;
import static dev.sluice.core.flow.EngineCapability.STOP_FETCHING;

import dev.sluice.core.flow.Engine;
import java.util.regex.Pattern;

/**
 * A parsed queue URL.
 *
 * @param account the part of the URL before the queue name
 */
record QueueAddress(String account, String name) {
    private static final Pattern NAME_PATTERN = Pattern.compile("[\\w-]{1,80}|[\\w-]{1,75}\\.fifo");

    private static final Engine STANDARD_ENGINE = Engine.of("sqs", "SQS", STOP_FETCHING, MULTIPLE_QUEUES);
    private static final Engine FIFO_ENGINE =
            Engine.of("sqs-fifo", "SQS FIFO", STOP_FETCHING, MULTIPLE_QUEUES, ORDERED_FORWARDING);

    static QueueAddress of(String url) {
        String trimmedUrl = url.strip().replaceFirst("/+$", "");
        int end = trimmedUrl.lastIndexOf('/') + 1;
        return new QueueAddress(trimmedUrl.substring(0, end), trimmedUrl.substring(end));
    }

    String toUrl() {
        return account + name;
    }

    /** Returns the address of {@code queue} in the same account and region. */
    QueueAddress withName(String queue) {
        return new QueueAddress(account, queue);
    }

    boolean isWellFormed() {
        return NAME_PATTERN.matcher(name).matches();
    }

    Engine getEngine() {
        return name.endsWith(".fifo") ? FIFO_ENGINE : STANDARD_ENGINE;
    }
}
