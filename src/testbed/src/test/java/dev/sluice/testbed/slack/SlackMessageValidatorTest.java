package dev.sluice.testbed.slack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import org.junit.jupiter.api.Test;

class SlackMessageValidatorTest {
    @Test
    void acceptsMessageAtTheLimits() {
        assertThat(buildMessage(4, 3000).getBlocks()).hasSize(4);
        assertThat(buildMessage(50, 1).getText()).isEqualTo("a < b");
    }

    @Test
    void rejectsMessageAboveAnyLimit() {
        assertThatThrownBy(() -> buildMessage(1, 3001)).hasMessageContaining("3001 characters in a section");
        assertThatThrownBy(() -> buildMessage(1, 0)).hasMessageContaining("0 characters in a section");
        assertThatThrownBy(() -> buildMessage(51, 1)).hasMessageContaining("51 blocks");
        assertThatThrownBy(() -> buildMessage(5, 3000)).hasMessageContaining("in all blocks");
        assertThatThrownBy(() -> SlackMessage.parse("{\"blocks\":[]}")).hasMessageContaining("the message's text");
    }

    private static SlackMessage buildMessage(int count, int length) {
        String section =
                "{\"type\":\"section\",\"text\":{\"type\":\"mrkdwn\",\"text\":\"" + "x".repeat(length) + "\"}}";
        return SlackMessage.parse("{\"text\":\"a &lt; b\",\"blocks\":" + Collections.nCopies(count, section) + "}");
    }
}
