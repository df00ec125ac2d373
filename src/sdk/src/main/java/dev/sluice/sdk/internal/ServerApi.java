package dev.sluice.sdk.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.wire.Heartbeat;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The HTTP calls to the server. Each blocks, and is interruptible. */
final class ServerApi {
    /** The stream's idle timeout: three heartbeat intervals plus a one-second margin. */
    static final Duration STREAM_IDLE_TIMEOUT = Duration.ofMillis(3 * Heartbeat.INTERVAL_MILLIS + 1_000);

    private static final Duration CALL_IDLE_TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_PROBLEM_BYTES = 4_096;

    record ProblemDetail(String detail) {}

    private final ServerEndpoint endpoint;
    private final HttpTransport http;
    private final AtomicInteger activeDownloads = new AtomicInteger();

    ServerApi(ServerEndpoint endpoint, HttpTransport http) {
        this.endpoint = endpoint;
        this.http = http;
    }

    /** Fetches the server's rules, or returns empty if their revision is {@code currentRevision}. */
    Optional<Snapshot> fetchRules(@Nullable String currentRevision) throws IOException, InterruptedException {
        HttpRequest.Builder request = endpoint.newRequest("rules");
        if (currentRevision != null) {
            request.header("If-None-Match", '"' + currentRevision + '"');
        }
        HttpTransport.StreamingResponse response = http.openDownload(request, CALL_IDLE_TIMEOUT);
        if (response.status() == 304) {
            readBody(response.body());
            return Optional.empty();
        }
        activeDownloads.incrementAndGet();
        try {
            return Optional.of(JsonCodec.fromJson(readBody(requireSuccess(response)), Snapshot.class, "revision"));
        } finally {
            activeDownloads.decrementAndGet();
        }
    }

    /** Returns whether a download of rules is in progress, which another request would only slow down. */
    boolean isDownloadingRules() {
        return activeDownloads.get() > 0;
    }

    EventStream openStream(@Nullable String currentRevision) throws IOException, InterruptedException {
        HttpRequest.Builder request = endpoint.newRequest("stream").header("Accept", "text/event-stream");
        if (currentRevision != null) {
            request.header("Last-Event-ID", currentRevision).header("Prefer", "return=minimal");
        }
        return new EventStream(requireSuccess(http.openDownload(request, STREAM_IDLE_TIMEOUT)));
    }

    Heartbeat sendReport(Report report) throws IOException, InterruptedException {
        return JsonCodec.fromJson(postJson("report", report, CALL_IDLE_TIMEOUT), Heartbeat.class, "revision");
    }

    String postJson(String path, Object body, Duration idleTimeout) throws IOException, InterruptedException {
        HttpRequest.Builder request = endpoint.newRequest(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JsonCodec.toJson(body)));
        return readBody(requireSuccess(http.sendRequest(request, idleTimeout)));
    }

    private InputStream requireSuccess(HttpTransport.StreamingResponse response) throws IOException {
        int status = response.status();
        if (status == 200) {
            return response.body();
        }
        String responseText = "HTTP " + status + readProblemDetail(response.body());
        throw switch (status) {
            case 401, 403 ->
                new RejectedException(status, "Sluice at " + endpoint + " rejected the token", responseText);
            case 400, 404 ->
                new RejectedException(
                        status,
                        "Sluice at " + endpoint + " rejected this process; check the URL and the environment",
                        responseText);
            case 301, 308 ->
                new RejectedException(status, endpoint + " redirects elsewhere; give the final URL", responseText);
            default -> new IOException(responseText);
        };
    }

    private static String readProblemDetail(InputStream body) {
        try (body) {
            return ", "
                    + JsonCodec.fromJson(
                                    new String(body.readNBytes(MAX_PROBLEM_BYTES), UTF_8),
                                    ProblemDetail.class,
                                    "detail")
                            .detail;
        } catch (IOException _) {
            return "";
        }
    }

    private static String readBody(InputStream body) throws IOException {
        try (body) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
