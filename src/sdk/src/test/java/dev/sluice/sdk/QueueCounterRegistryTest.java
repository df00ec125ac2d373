package dev.sluice.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.core.wire.QueueCounts;
import dev.sluice.core.wire.QueueWork;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.TenantCounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class QueueCounterRegistryTest {
    private final QueueCounterRegistry queues = new QueueCounterRegistry();

    @Property(tries = 100, seed = "1")
    void reportsEveryLatencyOnce(@ForAll List<@LongRange(max = 1_000_000) Long> latencies) {
        QueueCounterRegistry registry = new QueueCounterRegistry();
        List<QueueCounts> reported = new ArrayList<>();
        for (long latency : latencies) {
            registry.recordLatency("mail", Duration.ofMillis(latency));
            if (latency % 3 == 0) {
                reported.addAll(registry.drainCounts());
            }
        }
        reported.addAll(registry.drainCounts());

        assertThat(reported.stream().mapToLong(QueueCounts::started).sum()).isEqualTo(latencies.size());
        assertThat(reported.stream().mapToLong(QueueCounts::latencyMillis).sum())
                .isEqualTo(latencies.stream().mapToLong(latency -> latency).sum());
        assertThat(reported.stream().map(QueueCounts::maxLatencyMillis).max(Long::compare))
                .isEqualTo(latencies.stream().max(Long::compare));
    }

    @Test
    void countsJobByQueueWorkerAndTenant() {
        Job job = new Job("Mail", "1", null, Map.of("user", "ada", "project", "shop"));
        queues.recordEnqueue(job, "default");
        queues.recordStart(job, Duration.ofMillis(40));
        queues.recordEnd(job, Outcome.FAILED, Duration.ofMillis(7));
        queues.recordDeferral(job);
        queues.recordDrop(job);

        assertThat(queues.drainCounts()).singleElement().satisfies(queue -> {
            assertThat(queue.queue()).isEqualTo("default");
            assertThat(queue.latencyMillis()).isEqualTo(40);
            assertThat(queue.workers())
                    .containsExactly(new QueueWork(
                            "Mail", 1, 1, 40, 1, 1, 0, 1, 7, List.of(new TenantCounts("project", "shop", 1, 1))));
        });
    }

    @Test
    void marksProcessAsConsumerOnlyAfterDequeue() {
        queues.recordEnqueue(new Job("Mail", null, null, Map.of()), "out");
        queues.recordStart(new Job("Mail", null, "in", Map.of()), Duration.ZERO);

        assertThat(queues.drainCounts())
                .extracting(QueueCounts::queue, QueueCounts::reading)
                .containsExactlyInAnyOrder(tuple("out", false), tuple("in", true));
        assertThat(queues.drainCounts())
                .extracting(QueueCounts::queue, QueueCounts::started)
                .containsExactly(tuple("in", 0L));
    }

    @Test
    void aggregatesWorkersBeyondNameLimitPerReport() {
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 5_000; i++) {
                queues.recordStart(new Job(round + "W" + i, null, "q" + i % 3, Map.of()), Duration.ZERO);
            }
            List<QueueWork> reported = queues.drainCounts().stream()
                    .flatMap(queue -> queue.workers().stream())
                    .toList();

            assertThat(reported).hasSize(QueueWork.MAX_NAMED + 3);
            assertThat(reported.stream().mapToLong(QueueWork::started).sum()).isEqualTo(5_000);
        }
    }

    @Test
    void findsTopTenantAmongHundredThousand() {
        for (int i = 0; i < 125_000; i++) {
            String tenant = i % 5 == 4 ? "acme" : "t" + i;
            queues.recordStart(new Job("Mail", null, null, Map.of("tenant", tenant)), Duration.ZERO);
        }

        assertThat(queues.drainCounts().get(0).workers().get(0).tenants())
                .hasSize(QueueWork.MAX_TENANTS)
                .startsWith(new TenantCounts("tenant", "acme", 0, 25_000));
    }

    @Test
    void keepsReportValidForExtremeLatenciesAndNames() {
        queues.recordLatency(" ", Duration.ZERO);
        queues.recordLatency("x".repeat(256), Duration.ZERO);
        for (int i = 0; i < 10 * Report.MAX_QUEUES; i++) {
            queues.recordLatency("q" + i, Duration.ofSeconds(i % 2 == 0 ? Long.MAX_VALUE : Long.MIN_VALUE));
        }

        assertThat(queues.drainCounts())
                .hasSize(Report.MAX_QUEUES)
                .allMatch(queue -> queue.queue().startsWith("q"))
                .allMatch(queue -> queue.latencyMillis() >= 0 && queue.latencyMillis() <= Report.MAX_MILLIS);
    }

    @Test
    @Timeout(120)
    void isolatesFailingDepthWatchesAndInterruptsThemOnClose() throws InterruptedException {
        CountDownLatch hanging = new CountDownLatch(1);
        CountDownLatch interrupted = new CountDownLatch(1);
        queues.watchDepth("hangs", () -> {
            try {
                hanging.countDown();
                new CountDownLatch(1).await();
            } catch (InterruptedException _) {
                interrupted.countDown();
            }
            return 0;
        });
        queues.watchDepth("throws", () -> {
            throw new IllegalStateException("no database");
        });
        hanging.await();
        queues.watchDepth("fine", () -> 7);

        List<QueueCounts> reported = queues.drainCounts();
        while (reported.isEmpty()) {
            Thread.sleep(5);
            reported = queues.drainCounts();
        }
        queues.close();

        assertThat(reported)
                .extracting(QueueCounts::queue, QueueCounts::depth, QueueCounts::reading)
                .containsExactly(tuple("fine", 7L, false));
        interrupted.await();
    }
}
