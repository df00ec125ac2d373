package dev.sluice.core.flow;

import static dev.sluice.core.flow.EngineCapability.MULTIPLE_QUEUES;
import static dev.sluice.core.flow.EngineCapability.ORDERED_FORWARDING;
import static dev.sluice.core.flow.EngineCapability.SIDEKIQ_STORE;
import static dev.sluice.core.flow.EngineCapability.STOP_FETCHING;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The name and capabilities of a job engine. Each adapter declares its own with {@link #of}, and its process reports
 * them to the server.
 *
 * <p>The constants describe the adapters of release 0.1.0, which report only a label. They must not change.
 *
 * @param label the identifier in reports and in the API, such as {@code sqs-fifo}
 * @param title the display name in replies, such as {@code SQS FIFO}
 */
public record Engine(String label, String title, Set<EngineCapability> capabilities) {
    /** The maximum length of {@link #label} and {@link #title}. */
    public static final int MAX_NAME_LENGTH = 40;

    public static final Engine SIDEKIQ = of("sidekiq", "Sidekiq", STOP_FETCHING, MULTIPLE_QUEUES, SIDEKIQ_STORE);
    public static final Engine SQS = of("sqs", "SQS", STOP_FETCHING, MULTIPLE_QUEUES);
    public static final Engine SQS_FIFO =
            of("sqs-fifo", "SQS FIFO", STOP_FETCHING, MULTIPLE_QUEUES, ORDERED_FORWARDING);
    public static final Engine JOBRUNR = of("jobrunr", "JobRunr", STOP_FETCHING);
    public static final Engine DB_SCHEDULER = of("db-scheduler", "db-scheduler", STOP_FETCHING);
    public static final Engine QUARTZ = of("quartz", "Quartz");

    /** Rejects a {@code label} or {@code title} that is blank or longer than {@link #MAX_NAME_LENGTH}. */
    public Engine {
        validateName("label", label);
        validateName("title", title);
        capabilities = Set.copyOf(capabilities);
    }

    public static Engine of(String label, String title, EngineCapability... capabilities) {
        return new Engine(label, title, Set.copyOf(List.of(capabilities)));
    }

    /** Returns the constant with {@code label}, if there is one. */
    public static Optional<Engine> ofLabel(@Nullable String label) {
        return Stream.of(SIDEKIQ, SQS, SQS_FIFO, JOBRUNR, DB_SCHEDULER, QUARTZ)
                .filter(engine -> engine.label.equals(label))
                .findAny();
    }

    public boolean hasCapability(EngineCapability capability) {
        return capabilities.contains(capability);
    }

    /** Returns whether the engine has {@link EngineCapability#STOP_FETCHING}. */
    public boolean stopsFetching() {
        return hasCapability(STOP_FETCHING);
    }

    /** Returns whether the engine has {@link EngineCapability#MULTIPLE_QUEUES}. */
    public boolean hasSeveralQueues() {
        return hasCapability(MULTIPLE_QUEUES);
    }

    private static void validateName(String component, @Nullable String value) {
        if (value == null || value.isBlank() || value.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException("An engine's " + component + " must have from 1 to " + MAX_NAME_LENGTH
                    + " characters and not be blank.");
        }
    }
}
