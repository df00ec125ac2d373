package dev.sluice.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.core.wire.Report;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Passes each request to the test, which controls the order and content of the responses. */
final class ScriptedServer implements AutoCloseable {
    private static final Gson GSON = new Gson();

    record PendingRequest(HttpExchange exchange, String body) {
        Report parseReport() {
            return GSON.fromJson(body, Report.class);
        }

        String getHeader(String name) {
            return exchange.getRequestHeaders().getFirst(name);
        }

        void sendResponse(int status, Object json) throws IOException {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(GSON.toJson(json).getBytes(UTF_8));
            exchange.close();
        }

        void sendHeartbeat(String revision) throws IOException {
            sendResponse(200, new Heartbeat(revision, System.currentTimeMillis(), 0));
        }

        void sendEvent(String event, Object json) throws IOException {
            if (exchange.getResponseCode() < 0) {
                exchange.sendResponseHeaders(200, 0);
            }
            exchange.getResponseBody()
                    .write(("event:" + event + "\ndata:" + GSON.toJson(json) + "\n\n").getBytes(UTF_8));
            exchange.getResponseBody().flush();
        }
    }

    final BlockingQueue<PendingRequest> streams = new LinkedBlockingQueue<>();
    final BlockingQueue<PendingRequest> reports = new LinkedBlockingQueue<>();
    final BlockingQueue<PendingRequest> fetches = new LinkedBlockingQueue<>();
    final BlockingQueue<PendingRequest> admissions = new LinkedBlockingQueue<>();
    private final HttpServer http;

    ScriptedServer() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        addRoute("stream", streams);
        addRoute("report", reports);
        addRoute("rules", fetches);
        addRoute("admit", admissions);
        http.start();
    }

    static PendingRequest awaitRequest(BlockingQueue<PendingRequest> calls) throws InterruptedException {
        PendingRequest call = calls.poll(1, TimeUnit.MINUTES);
        if (call == null) {
            throw new AssertionError("the client made no such call");
        }
        return call;
    }

    /**
     * Waits for the first report of {@code revision}. Closes earlier report requests without a response, and discards
     * the rule fetches received so far.
     */
    PendingRequest awaitReport(String revision) throws InterruptedException, IOException {
        PendingRequest call = awaitRequest(reports);
        while (!revision.equals(call.parseReport().revision())) {
            call.exchange.close();
            call = awaitRequest(reports);
        }
        fetches.clear();
        return call;
    }

    String getUrl() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    @Override
    public void close() {
        http.stop(0);
    }

    private void addRoute(String resource, BlockingQueue<PendingRequest> calls) {
        http.createContext(
                "/sdk/v1/" + resource,
                exchange -> calls.add(new PendingRequest(
                        exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8))));
    }
}
