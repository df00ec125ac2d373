package dev.sluice.engines.sqs.internal;

import dev.sluice.sdk.QueueReading;
import dev.sluice.sdk.Sluice;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's threads: several that process messages, starting with held messages that are due; one that renews
 * visibility leases; and one that refreshes the queue's attributes and depth.
 */
public final class ConsumerThreads {
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(1);
    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(10);

    private enum PollAction {
        RECEIVE_ONE,
        RECEIVE_BATCH,
        WAIT
    }

    private final Sluice sluice;
    private final QueueClient queue;
    private final HeldMessageStore heldMessages =
            new HeldMessageStore(Runtime.getRuntime().maxMemory() / 8);
    private final QueueWarningReporter warnings;
    private final VisibilityExtender visibilityExtender;
    private final MessageProcessor processor;
    private final Duration pollWait;
    private final InstantSource clock;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private volatile List<Thread> pollers = List.of();
    private volatile @Nullable Instant pausedAt;

    public ConsumerThreads(
            Sluice sluice,
            QueueClient queue,
            MessageExtractors extractors,
            MessageCallback handler,
            Duration pollWait,
            InstantSource clock) {
        this.sluice = sluice;
        this.queue = queue;
        this.pollWait = pollWait;
        this.clock = clock;
        warnings = new QueueWarningReporter(sluice, queue);
        visibilityExtender = new VisibilityExtender(queue, heldMessages, warnings, clock);
        processor = new MessageProcessor(sluice, queue, extractors, handler, visibilityExtender, warnings, clock);
    }

    public void startThreads(int threads) {
        CountDownLatch polling = new CountDownLatch(threads);
        pollers = IntStream.range(0, threads)
                .mapToObj(index -> createThread(Integer.toString(index), () -> runPollLoop(polling)))
                .toList();
        pollers.forEach(Thread::start);
        createThread("holds", () -> runRenewalLoop(polling)).start();
        Thread settings = createThread("settings", () -> runRefreshLoop(polling));
        // Neither close() nor JVM shutdown should wait for a refresh that hangs.
        settings.setDaemon(true);
        settings.start();
    }

    /**
     * Stops the threads and waits for them to end. Does not wait if a message handler is the caller, since that would
     * deadlock.
     */
    public void close() {
        closing.countDown();
        if (!pollers.contains(Thread.currentThread())) {
            closed.join();
        }
    }

    private void runPollLoop(CountDownLatch polling) {
        try {
            for (PollAction action = PollAction.RECEIVE_ONE; closing.getCount() > 0; ) {
                action = pollOnce(action);
                if (action == PollAction.WAIT) {
                    awaitLatch(closing, IDLE_INTERVAL);
                }
            }
        } finally {
            polling.countDown();
        }
    }

    /** Processes one message or batch, and returns this thread's next action. */
    private PollAction pollOnce(PollAction plannedAction) {
        try {
            Optional<InFlightMessage> due = heldMessages.pollDueMessage(clock.instant());
            if (due.isPresent()) {
                processor.processHeldMessage(due.get());
                return plannedAction == PollAction.WAIT ? PollAction.RECEIVE_ONE : plannedAction;
            }
            if (sluice.isPaused(queue.getName())) {
                return PollAction.WAIT;
            }
            if (heldMessages.isFull()) {
                warnings.reportCapacityReached();
                return PollAction.WAIT;
            }
            return processor.processBatch(
                            queue.receiveMessages(computePollWait(), plannedAction == PollAction.RECEIVE_BATCH))
                    ? PollAction.RECEIVE_BATCH
                    : PollAction.RECEIVE_ONE;
        } catch (RuntimeException e) {
            warnings.reportFailure("receive messages", e);
            return PollAction.WAIT;
        }
    }

    private Duration computePollWait() {
        Duration untilDue = heldMessages.getTimeUntilNextDue(clock.instant()).orElse(pollWait);
        return Duration.ofSeconds(Math.max(1, Math.min(untilDue.toSeconds(), pollWait.toSeconds())));
    }

    /**
     * Renews leases until polling ends, then releases them. An open poll would receive a released message again and
     * increase its receive count.
     */
    private void runRenewalLoop(CountDownLatch polling) {
        QueueReading subscription =
                sluice.read(queue.getName(), queue.getEngine(), paused -> pausedAt = paused ? clock.instant() : null);
        try (subscription) {
            while (!awaitLatch(polling, IDLE_INTERVAL)) {
                visibilityExtender.renewExpiringLeases();
                Instant pauseStart = pausedAt;
                if (pauseStart != null) {
                    warnings.checkPauseDuration(Duration.between(pauseStart, clock.instant()));
                }
            }
            visibilityExtender.releaseAll();
        } finally {
            closed.complete(true);
        }
    }

    /**
     * Refreshes the queue's attributes and depth until polling ends. Does not use a depth watch: a client has one watch
     * per queue, so a second consumer would close this consumer's watch.
     */
    private void runRefreshLoop(CountDownLatch polling) {
        do {
            try {
                sluice.recordDepth(queue.getName(), queue.refreshState().waiting());
            } catch (RuntimeException e) {
                if (closing.getCount() > 0) {
                    warnings.reportFailure("read the queue's settings and depth", e);
                }
            }
        } while (!awaitLatch(polling, REFRESH_INTERVAL));
    }

    /**
     * Returns whether {@code latch} reached zero. Only {@link #close} stops these threads, so an interrupt only ends
     * the wait.
     */
    private static boolean awaitLatch(CountDownLatch latch, Duration timeout) {
        try {
            return latch.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            return false;
        }
    }

    private Thread createThread(String role, Runnable task) {
        Thread thread = new Thread(task, "sluice-sqs-" + queue.getName() + "-" + role);
        thread.setDaemon(false);
        return thread;
    }
}
