package dev.sluice.acceptance.replicas;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;

/**
 * Runs four groups of tests in one fork, so that they share two replicas. The metrics tests are first because they
 * assert absolute counts, and the groups that restart processes are last.
 */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class ReplicaPairTest {
    @AutoClose
    private static ReplicaPairFixture fixture;

    @BeforeAll
    static void startReplicas() {
        fixture = new ReplicaPairFixture();
    }

    @Nested
    @Order(1)
    class MetricsGroup extends MetricsTests {
        MetricsGroup() {
            super(fixture);
        }
    }

    @Nested
    @Order(2)
    class ConsoleSessionGroup extends ConsoleSessionTests {
        ConsoleSessionGroup() {
            super(fixture);
        }
    }

    @Nested
    @Order(3)
    class HistoryGroup extends HistoryTests {
        HistoryGroup() {
            super(fixture);
        }
    }

    @Nested
    @Order(4)
    class StoreOutageGroup extends StoreOutageTests {
        StoreOutageGroup() {
            super(fixture);
        }
    }
}
