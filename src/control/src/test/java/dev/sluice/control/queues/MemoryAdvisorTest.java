package dev.sluice.control.queues;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.queues.store.RedisMemoryInfo;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryAdvisorTest {
    @Property(seed = "1")
    void suggestsLimitAboveCurrentUsage(
            @ForAll @LongRange(min = 1, max = 1L << 40) long used,
            @ForAll @LongRange(max = 1L << 40) long resident,
            @ForAll boolean limited) {
        Matcher advised = Pattern.compile("such as (\\d+)mb")
                .matcher(buildAdvice(used, resident, limited ? used : 0, "noeviction"));

        assertThat(advised.find()).isTrue();
        assertThat(Long.parseLong(advised.group(1)) << 20).isGreaterThan(used);
    }

    @ParameterizedTest
    @CsvSource({"allkeys-lru,true", "allkeys-random,true", "volatile-lru,false", "noeviction,false"})
    void warnsOnlyOfPoliciesThatCanEvictJobs(String policy, boolean warned) {
        assertThat(buildAdvice(1, 1, 1000, policy).contains("can evict whole queues"))
                .isEqualTo(warned);
    }

    private static String buildAdvice(long used, long resident, long limit, String policy) {
        return String.join(
                "\n",
                MemoryAdvisor.buildAdvice(new RedisMemoryInfo(used, resident, limit, policy, 0, List.of(), List.of())));
    }
}
