package dev.sluice.control.queues.sidekiq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.control.common.EnvironmentVariables;
import dev.sluice.control.storage.RedisUrl.Credentials;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SidekiqAddressTest {
    @Test
    void usesMasterCredentialsForSentinelsByDefault() {
        assertThat(parseAddress("redis+sentinel://:secret@a/jobs").getSentinelCredentials())
                .isEqualTo(new Credentials("default", "secret"));
        assertThat(parseAddress("redis+sentinel://a/jobs").getSentinelCredentials())
                .isNull();
    }

    @Test
    void overridesSentinelCredentialsWithParameters() {
        String url = "redis+sentinel://app:secret@a/jobs?";

        assertThat(parseAddress(url + "sentinel_username=ops&sentinel_password=a%26b")
                        .getSentinelCredentials())
                .isEqualTo(new Credentials("ops", "a&b"));
        assertThat(parseAddress(url + "sentinel_password=").getSentinelCredentials())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://a?namespace=app", "redis://a?sentinel_password=x", "redis+sentinel://a/jobs?db=1"})
    void rejectsOtherParameters(String url) {
        assertThatThrownBy(() -> parseAddress(url)).hasMessageContaining("takes no parameters");
    }

    private static SidekiqAddress parseAddress(String url) {
        return SidekiqAddress.from("production", new EnvironmentVariables(Map.of("SLUICE_SIDEKIQ_PRODUCTION_URL", url)))
                .orElseThrow();
    }
}
