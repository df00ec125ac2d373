package dev.sluice.sdk.internal;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Wraps the JDK's HTTP client with an idle timeout on response bodies. Does not follow redirects. */
final class HttpTransport implements AutoCloseable {
    record StreamingResponse(int status, InputStream body) {}

    private final ExecutorService executor;
    private final HttpClient client;

    HttpTransport(ExecutorService executor) {
        this.executor = executor;
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .executor(executor)
                .build();
    }

    /** Sends a request with a short response, and blocks until the headers arrive. The caller must close the body. */
    StreamingResponse sendRequest(HttpRequest.Builder request, Duration idleTimeout)
            throws IOException, InterruptedException {
        return executeRequest(request.timeout(idleTimeout), new IdleTimeoutInputStream(idleTimeout));
    }

    /**
     * Sends a request with a long-lived response. Does not set the request's own timeout, which from Java 26 also
     * limits the body.
     */
    StreamingResponse openDownload(HttpRequest.Builder request, Duration idleTimeout)
            throws IOException, InterruptedException {
        IdleTimeoutInputStream body = new IdleTimeoutInputStream(idleTimeout);
        Future<StreamingResponse> headers = executor.submit(() -> executeRequest(request, body));
        try {
            return headers.get(idleTimeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw unwrapFailure(e);
        } catch (TimeoutException _) {
            abortRequest(headers, body);
            throw new HttpTimeoutException("no data received for " + idleTimeout.toMillis() + " ms");
        } catch (InterruptedException e) {
            abortRequest(headers, body);
            throw e;
        }
    }

    /** Returns the cause of {@code e} as an {@link IOException}. */
    static IOException unwrapFailure(ExecutionException e) {
        return e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }

    @Override
    public void close() {
        client.shutdownNow();
    }

    private StreamingResponse executeRequest(HttpRequest.Builder request, IdleTimeoutInputStream body)
            throws IOException, InterruptedException {
        var response = client.send(request.build(), HttpResponse.BodyHandlers.ofPublisher());
        response.body().subscribe(body);
        return new StreamingResponse(response.statusCode(), body);
    }

    private static void abortRequest(Future<StreamingResponse> headers, IdleTimeoutInputStream body) {
        headers.cancel(true);
        body.close();
    }
}
