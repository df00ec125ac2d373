package dev.sluice.control.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.control.storage.RedisUrl.Credentials;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisUrlParserTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "default@", "default:@", ":@"})
    void hasNoCredentialsWithoutPassword(String userInfo) {
        assertThat(parseUrl("redis://" + userInfo + "127.0.0.1").getCredentials())
                .isNull();
    }

    @Test
    void decodesUserAndPasswordAfterSplitting() {
        assertThat(parseUrl("redis://:a+b:c%40@127.0.0.1").getCredentials()).isEqualTo(new Credentials(null, "a+b:c@"));
        assertThat(parseUrl("redis://team%3Aone:%C3%AB@127.0.0.1").getCredentials())
                .isEqualTo(new Credentials("team:one", "ë"));
    }

    @Test
    void expandsSentinelUrlToOneUrlPerSentinel() {
        RedisUrl url = parseUrl("rediss+sentinel://:a,b@one:5000,two,[::1]/jobs/3");

        assertThat(url.masterName()).isEqualTo("jobs");
        assertThat(url.nodes())
                .map(URI::toString)
                .containsExactly(
                        "rediss://:a%2Cb@one:5000/3", "rediss://:a%2Cb@two:26379/3", "rediss://:a%2Cb@[::1]:26379/3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis+sentinel://:secret@one",
                "redis+sentinel://:secret@one,/jobs",
                "redis+sentinel://:secret@one:99999/jobs",
                "redis+sentinel://:secret@one/jobs/first",
                "redis+sentinel://:secret%@one/jobs"
            })
    void rejectsMalformedSentinelUrlWithoutRepeatingIt(String url) {
        assertThatThrownBy(() -> parseUrl(url))
                .hasMessageContainingAll("SLUICE_REDIS_URL must be", "/MASTER")
                .hasMessageNotContaining("secret");
    }

    private static RedisUrl parseUrl(String url) {
        return RedisUrlParser.parse("SLUICE_REDIS_URL", url);
    }
}
