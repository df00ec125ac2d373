package dev.sluice.sdk.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HttpTransportTest {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(3);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpTransport http = new HttpTransport(threads);
    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));

    HttpTransportTest() throws IOException {}

    @AfterEach
    void closeConnections() throws IOException {
        http.close();
        threads.shutdownNow();
        server.close();
    }

    @Test
    void downloadMayLastLongerThanIdleTimeout() throws Exception {
        Future<HttpTransport.StreamingResponse> response =
                threads.submit(() -> http.openDownload(createRequest(), IDLE_TIMEOUT));
        try (Socket client = server.accept()) {
            client.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\na".getBytes(US_ASCII));
            try (InputStream body = response.get().body()) {
                assertThat(body.read()).isEqualTo('a');
                Thread.sleep(IDLE_TIMEOUT.plusMillis(500));
                client.getOutputStream().write('b');
                assertThat(body.readAllBytes()).asString(US_ASCII).isEqualTo("b");
            }
        }
    }

    @Test
    void abortsDownloadWhenHeadersTimeOut() throws IOException {
        assertThatThrownBy(() -> http.openDownload(createRequest(), IDLE_TIMEOUT))
                .isInstanceOf(HttpTimeoutException.class);

        try (Socket client = server.accept()) {
            client.setSoTimeout(30_000);
            assertThat(client.getInputStream().readAllBytes())
                    .asString(US_ASCII)
                    .startsWith("GET /");
        }
    }

    private HttpRequest.Builder createRequest() {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.getLocalPort()));
    }
}
