package dev.sluice.chatops.slack;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponseUrlValidatorTest {
    @ParameterizedTest
    @CsvSource({
        "https://hooks.slack.com/commands/1,true",
        "http://127.0.0.1:9/x,true",
        "http://hooks.slack.com/commands/1,false",
        "https://hooks.slack.com.example.com/,false",
        "https://notslack.com/,false",
        "https://hooks.slack.com@example.com/,false",
        "file:///hooks.slack.com,false",
        "not a url,false",
        ",false"
    })
    void acceptsOnlySlackHostsAndApiHost(String url, boolean expected) {
        assertThat(ResponseUrlValidator.parseResponseUrl(url, URI.create("http://127.0.0.1:8/api/"))
                        .isPresent())
                .isEqualTo(expected);
    }
}
