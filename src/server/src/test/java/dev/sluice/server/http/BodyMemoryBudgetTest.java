package dev.sluice.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BodyMemoryBudgetTest {
    @Property(seed = "1", tries = 300)
    void evictsOldestBodiesToStayWithinBudget(@ForAll List<@IntRange(min = 1, max = 100) Integer> sizes) {
        BodyMemoryBudget<Integer> budget = new BodyMemoryBudget<>(100);
        int oldest = 0;
        for (int body = 0; body < sizes.size(); body++) {
            for (int evicted : budget.reserveBytes(body, sizes.get(body))) {
                assertThat(evicted).isEqualTo(oldest++).isLessThan(body);
            }
            assertThat(sizes.subList(oldest, body + 1).stream()
                            .mapToInt(size -> size)
                            .sum())
                    .isLessThanOrEqualTo(100);
        }
    }

    @Test
    void releasedBytesAreAvailableToOtherBodies() {
        BodyMemoryBudget<String> budget = new BodyMemoryBudget<>(100);
        budget.reserveBytes("slow", 40);
        budget.reserveBytes("quick", 60);
        budget.releaseBytes("quick");

        assertThat(budget.reserveBytes("next", 60)).isEmpty();
        assertThat(budget.reserveBytes("next", 1)).containsExactly("slow");
    }
}
