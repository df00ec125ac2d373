package dev.sluice.control.queues.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TopKCounterTest {
    @Property(seed = "1", tries = 20)
    void keepsExactCountOfFrequentNameAmongUniqueNames(@ForAll @IntRange(min = 2, max = 200) int interval) {
        TopKCounter counts = new TopKCounter();
        int jobs = 20_000 / interval * interval;

        IntStream.range(0, jobs).forEach(job -> counts.addCount(job % interval == 0 ? "flood" : "id" + job, 1));

        assertThat(counts.getTopCounts(1)).containsExactly(new TopKCounter.NameCount("flood", jobs / interval));
        assertThat(counts.getTopCounts(Integer.MAX_VALUE)).hasSizeLessThanOrEqualTo(4_096);
    }
}
