package dev.sluice.sdk.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.sdk.internal.EventStream.ServerSentEvent;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class EventStreamTest {

    @Test
    void parsesAllEventSyntaxesAndDiscardsTruncatedEvent() throws IOException {
        String text =
                ": hello\r\n\r\nid: 1\r\nevent: a\r\ndata: é\r\ndata:two\r\n\r\nevent:b\ndata:{}\n\nevent:c\ndata:{\n";
        EventStream stream = new EventStream(new ByteArrayInputStream(text.getBytes(UTF_8)));

        assertThat(stream.readEvent()).isEqualTo(new ServerSentEvent("a", "é\ntwo"));
        assertThat(stream.readEvent()).isEqualTo(new ServerSentEvent("b", "{}"));
        assertThatExceptionOfType(EOFException.class).isThrownBy(stream::readEvent);
    }

    @Test
    void idleTimeoutEndsStream() {
        EventStream stream = new EventStream(new IdleTimeoutInputStream(Duration.ofMillis(10)));

        assertThatExceptionOfType(HttpTimeoutException.class).isThrownBy(stream::readEvent);
    }
}
