package dev.sluice.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.PriorityQueue;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class DeferDelaySchedulerTest {
    @Property(seed = "1", tries = 50)
    void schedulesSmallBacklogWithinTenSeconds(
            @ForAll @IntRange(min = 1, max = 350) int jobs,
            @ForAll @LongRange(min = -1_000_000, max = 1_000_000) long now) {
        DeferDelayScheduler scheduler = new DeferDelayScheduler();

        for (int job = 0; job < jobs; job++) {
            assertThat(scheduler.reserveSlot(now)).isBetween(2_000L, 10_000L);
        }
    }

    @Test
    void distributesLargeBacklogEvenlyOverFiveMinutes() {
        DeferDelayScheduler scheduler = new DeferDelayScheduler();
        PriorityQueue<Long> due = new PriorityQueue<>();
        for (int job = 0; job < 100_000; job++) {
            due.add(scheduler.reserveSlot(0));
        }
        long resumeMillis = 1_000_000;
        int redeliveryCount = 0;
        for (; due.element() < resumeMillis; redeliveryCount++) {
            long now = due.remove();
            due.add(now + scheduler.reserveSlot(now));
        }

        int[] perSecond = new int[300];
        due.forEach(at -> perSecond[(int) ((at - resumeMillis) / 1000)]++);
        assertThat(redeliveryCount)
                .as("each job returns about once in five minutes")
                .isLessThan(350_000);
        for (int jobs : perSecond) {
            assertThat(jobs).isLessThan(100_000 / 300 * 5 / 4);
        }
    }

    @Test
    void discardsReservationsInThePast() {
        DeferDelayScheduler scheduler = new DeferDelayScheduler();
        for (int job = 0; job < 20_000; job++) {
            scheduler.reserveSlot(0);
        }

        assertThat(scheduler.reserveSlot(301_000)).isLessThan(5_000);
    }
}
