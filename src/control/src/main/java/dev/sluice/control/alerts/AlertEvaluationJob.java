package dev.sluice.control.alerts;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.storage.NotLeaderPredicate;
import dev.sluice.control.storage.TransactionRunner;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;

/**
 * Evaluates the due alert conditions on the leader. Each evaluation has its own thread, so that a hung store blocks no
 * other condition. Their starts are staggered, so that they leave pooled connections available for changes.
 */
@Singleton
class AlertEvaluationJob {
    private static final Logger LOG = Logger.getLogger(AlertEvaluationJob.class);

    /** The maximum total time that one run waits between the starts of consecutive evaluations. */
    private static final Duration MAX_STAGGER = Duration.ofSeconds(2);

    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(2);

    private record EvaluationKey(String environment, String kind) {}

    private final ExecutorService executor = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("sluice-alerts-", 0).daemon().factory());
    private final Set<EvaluationKey> running = ConcurrentHashMap.newKeySet();
    private final Map<EvaluationKey, Long> finishedAtNanos = new ConcurrentHashMap<>();
    private final EnvironmentRegistry environments;
    private final ConditionRegistry conditions;
    private final AlertEvaluator evaluator;
    private final AlertSettings settings;
    private final TransactionRunner transactions;

    AlertEvaluationJob(
            EnvironmentRegistry environments,
            ConditionRegistry conditions,
            AlertEvaluator evaluator,
            AlertSettings settings,
            TransactionRunner transactions) {
        this.environments = environments;
        this.conditions = conditions;
        this.evaluator = evaluator;
        this.settings = settings;
        this.transactions = transactions;
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP, skipExecutionIf = NotLeaderPredicate.class)
    void evaluateDueConditions() {
        // During an outage, each evaluation would wait for a pooled connection that a change may need.
        if (!transactions.isReachable()) {
            return;
        }
        List<EvaluationKey> dueKeys = environments.getNames().stream()
                .flatMap(environment ->
                        conditions.getEnabledKinds().stream().map(kind -> new EvaluationKey(environment, kind)))
                .filter(this::isDue)
                .toList();
        dueKeys.forEach(key -> startEvaluation(key, MAX_STAGGER.dividedBy(dueKeys.size())));
    }

    void onShutdown(@Observes ShutdownEvent event) {
        MoreExecutors.shutdownAndAwaitTermination(executor, SHUTDOWN_TIMEOUT);
    }

    private boolean isDue(EvaluationKey key) {
        if (running.contains(key)) {
            return false;
        }
        Long finishedAt = finishedAtNanos.get(key);
        return finishedAt == null
                || System.nanoTime() - finishedAt
                        >= settings.getEvaluationInterval().toNanos();
    }

    private void startEvaluation(EvaluationKey key, Duration maxWait) {
        if (executor.isShutdown()) {
            return;
        }
        running.add(key);
        CountDownLatch finished = new CountDownLatch(1);
        executor.execute(() -> {
            try {
                transactions.runIgnoringOutage(
                        () -> evaluator.evaluateCondition(key.environment(), conditions.getCondition(key.kind())));
            } catch (RuntimeException exception) {
                LOG.errorf(exception, "Evaluating %s in %s failed", key.kind(), key.environment());
            } finally {
                finishedAtNanos.put(key, System.nanoTime());
                running.remove(key);
                finished.countDown();
            }
        });
        var _ = Uninterruptibles.awaitUninterruptibly(finished, maxWait);
    }
}
