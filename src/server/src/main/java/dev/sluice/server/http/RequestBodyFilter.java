package dev.sluice.server.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.ReplicaUnavailableException;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.ServiceException;
import io.quarkus.security.credential.TokenCredential;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayInputStream;
import java.util.concurrent.Semaphore;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import org.jspecify.annotations.Nullable;

/**
 * Buffers the complete request body before the resource method runs, in bounded memory. Otherwise the method would
 * block a pool thread while reading, and a few hundred stalled uploads would exhaust the pool.
 */
public class RequestBodyFilter {
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_BYTES_WITHOUT_TOKEN = 256 << 10;
    private static final int MAX_BUFFERED_BYTES = 32 << 20;

    /**
     * The size above which a body acquires its byte count from the {@code largeBytes} semaphore, because parsed JSON
     * can use twenty times the memory of its text.
     */
    private static final int LARGE_BODY_THRESHOLD_BYTES = 16 << 10;

    private static final int MAX_LARGE_BYTES_IN_USE = 4 << 20;
    private static final long DISCONNECT_RELEASE_DELAY_MILLIS = 5_000;

    private final BodyMemoryBudget<BodyBuffer> memoryBudget = new BodyMemoryBudget<>(MAX_BUFFERED_BYTES);
    private final Semaphore largeBytes = new Semaphore(MAX_LARGE_BYTES_IN_USE);

    @ServerRequestFilter(preMatching = true)
    public void bufferBody(ResteasyReactiveContainerRequestContext requestContext, RoutingContext routingContext) {
        HttpServerRequest request = routingContext.request();
        boolean plainGet = request.method().equals(HttpMethod.GET)
                && !request.headers().contains(HttpHeaders.CONTENT_LENGTH)
                && !request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
        if (!plainGet && !request.isEnded()) {
            requestContext.suspend();
            new BodyBuffer(requestContext, routingContext).startReading();
        }
    }

    /** Buffers the body of one request. Confined to the event loop of that request. */
    private final class BodyBuffer {
        private final ResteasyReactiveContainerRequestContext requestContext;
        private final RoutingContext routingContext;
        private final Context eventLoop;
        private final boolean hasToken;

        /** The bytes received so far, or null after the request has been resumed or rejected. */
        private @Nullable Buffer received = Buffer.buffer();

        BodyBuffer(ResteasyReactiveContainerRequestContext requestContext, RoutingContext routingContext) {
            this.requestContext = requestContext;
            this.routingContext = routingContext;
            this.eventLoop = routingContext.vertx().getOrCreateContext();
            this.hasToken = routingContext.user() instanceof QuarkusHttpUser user
                    && user.getSecurityIdentity().getCredential(TokenCredential.class) != null;
        }

        void startReading() {
            HttpServerRequest request = routingContext.request();
            routingContext.addEndHandler(_ -> rejectRequest(
                    RequestRejectedException.invalid("The connection closed before the body was complete.")));
            // A rejected body is still read and discarded; otherwise a client that is still sending would not read the
            // response.
            request.handler(this::appendChunk).endHandler(_ -> resumeRequest()).resume();
            Long contentLength = Longs.tryParse(requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_LENGTH), ""));
            if (contentLength != null && contentLength > getMaxBytes()) {
                rejectOversizedBody();
            } else if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
                request.headers().remove(HttpHeaders.EXPECT);
                request.response().writeContinue();
            }
        }

        private void appendChunk(Buffer chunk) {
            if (received == null) {
                return;
            }
            if (received.length() + (long) chunk.length() > getMaxBytes()) {
                rejectOversizedBody();
                return;
            }
            received.appendBuffer(chunk);
            memoryBudget.reserveBytes(this, chunk.length()).forEach(BodyBuffer::evictBody);
        }

        private void resumeRequest() {
            Buffer body = received;
            if (body == null) {
                return;
            }
            if (hasToken && body.length() > LARGE_BODY_THRESHOLD_BYTES && !tryAcquireLargeBodyBytes(body.length())) {
                rejectRequest(new ReplicaUnavailableException(
                        "This replica is busy with other large bodies. Send this one again."));
                return;
            }
            releaseBuffer();
            requestContext.setEntityStream(new ByteArrayInputStream(body.getBytes()));
            requestContext.resume();
        }

        private boolean tryAcquireLargeBodyBytes(int bytes) {
            if (!largeBytes.tryAcquire(bytes)) {
                return false;
            }
            routingContext.addEndHandler(result -> {
                if (result.succeeded()) {
                    largeBytes.release(bytes);
                } else {
                    // The client has disconnected, but the resource method may still be processing the body.
                    routingContext.vertx().setTimer(DISCONNECT_RELEASE_DELAY_MILLIS, _ -> largeBytes.release(bytes));
                }
            });
            return true;
        }

        private void evictBody() {
            eventLoop.runOnContext(_ -> rejectRequest(new ReplicaUnavailableException(
                    "The replica is overloaded and discarded the incomplete body. Retry the request.")));
        }

        private long getMaxBytes() {
            return hasToken ? MAX_BYTES : MAX_BYTES_WITHOUT_TOKEN;
        }

        private void rejectOversizedBody() {
            rejectRequest(new RequestRejectedException(
                    ErrorCode.TOO_LARGE,
                    "The request body exceeds the limit of " + NumberFormats.formatBytes(getMaxBytes()) + "."));
        }

        private void rejectRequest(ServiceException exception) {
            if (received != null) {
                releaseBuffer();
                requestContext.resume(exception);
            }
        }

        private void releaseBuffer() {
            received = null;
            memoryBudget.releaseBytes(this);
        }
    }
}
