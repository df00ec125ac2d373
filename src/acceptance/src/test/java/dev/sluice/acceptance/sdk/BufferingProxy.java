package dev.sluice.acceptance.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.core.wire.Report;
import dev.sluice.core.wire.WorkerCounts;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;

/**
 * An HTTP proxy for one client that buffers responses, as many proxies do: requests succeed, and a stream opens but
 * delivers no event. It records the reports that the server accepted.
 */
public final class BufferingProxy implements AutoCloseable {
    private final Map<Long, Report> acceptedByBatch = new ConcurrentHashMap<>();
    private final AtomicInteger streamsOpened = new AtomicInteger();
    private final SluiceServer server;
    private final HttpServer http;

    public BufferingProxy(SluiceServer server) throws IOException {
        this.server = server;
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/", this::forwardRequest);
        http.createContext("/sdk/v1/stream", exchange -> {
            streamsOpened.incrementAndGet();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
        });
        http.start();
    }

    public String getUrl() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    /** Returns the sum of {@code counter} for {@code worker} over the accepted reports. */
    public long sumAccepted(String worker, ToLongFunction<WorkerCounts> counter) {
        return acceptedByBatch.values().stream()
                .flatMap(report -> report.counts().stream())
                .filter(counts -> counts.worker().equals(worker))
                .mapToLong(counter)
                .sum();
    }

    int getOpenedStreamCount() {
        return streamsOpened.get();
    }

    boolean hasReceivedFinalReport() {
        return acceptedByBatch.values().stream().anyMatch(Report::leaving);
    }

    @Override
    public void close() {
        http.stop(0);
    }

    private void forwardRequest(HttpExchange exchange) throws IOException {
        ApiClient api = server.asAnonymous();
        for (String header : List.of("Authorization", "If-None-Match")) {
            String value = exchange.getRequestHeaders().getFirst(header);
            api = value == null ? api : api.withHeader(header, value);
        }
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        ApiResponse response = api.sendRequest(
                exchange.getRequestMethod(), exchange.getRequestURI().toString(), body);
        if (response.status() == 200 && !body.isEmpty()) {
            Report report = new Gson().fromJson(body, Report.class);
            acceptedByBatch.put(report.batch(), report);
        }
        byte[] responseBody = response.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(response.status(), responseBody.length == 0 ? -1 : responseBody.length);
        exchange.getResponseBody().write(responseBody);
        exchange.close();
    }
}
