package dev.sluice.sdk;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.core.Action;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final String URL = "http://127.0.0.1:8470";

    @ParameterizedTest
    @NullSource
    @ValueSource(
            strings = {" ", "localhost:8470", "ftp://host", "http://me:secret@host", "http://host?secret", "a secret"})
    void rejectsInvalidUrlWithExampleAndWithoutQuotingIt(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sluice.builder(url, "token"))
                .withMessageContaining(URL)
                .withMessageNotContaining("secret");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", "Bearer secret", "\"secret\"", "secret\nmore", "secreté"})
    void rejectsInvalidTokenWithoutQuotingIt(String token) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sluice.builder(URL, token))
                .withMessageContaining("token")
                .withMessageNotContaining("secret");
    }

    @Test
    void errorMessageNamesInvalidSetting() {
        SluiceBuilder builder = Sluice.builder(URL, "token");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.whenUnknown(Action.DROP))
                .withMessageContaining("only a drop flag");
        assertThatIllegalArgumentException().isThrownBy(() -> builder.name(" ")).withMessageContaining("name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.startupWait(Duration.ofSeconds(-1)))
                .withMessageContaining("startupWait");
    }
}
