package dev.sluice.server.workers;

import dev.sluice.control.common.Intervals;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.tokens.Token;
import dev.sluice.core.wire.Heartbeat;
import dev.sluice.server.security.CallerPrincipal;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The event stream of one process. While the socket is writable, it sends chunks of the events between {@code
 * sentRevision} and the latest revision. All streams share the event buffers, so a slow reader cannot increase the
 * server's memory usage.
 */
final class RuleStream {
    /**
     * The maximum size of one write. Each write is copied to the socket's buffer, so without chunks a whole snapshot
     * would be copied for each stalled reader.
     */
    private static final int CHUNK_BYTES = 16 * 1024;

    private final RoutingContext routingContext;
    private final Token token;
    private final HttpServerResponse response;
    private final Context eventLoop;
    private final String environment;
    private final RuleCache ruleCache;
    private final SerializedRulesCache serializedRulesCache;
    private final Intervals intervals;

    // These fields are confined to the event loop.
    private final Queue<Buffer> pendingEvents = new ArrayDeque<>();
    private int firstEventOffset;
    private String sentRevision = "";
    private int heartbeatsMissed;

    RuleStream(
            RoutingContext routingContext,
            Context eventLoop,
            String environment,
            RuleCache ruleCache,
            SerializedRulesCache serializedRulesCache,
            Intervals intervals) {
        this.routingContext = routingContext;
        this.token = CallerPrincipal.findPrincipal(routingContext, CallerPrincipal.TokenPrincipal.class)
                .orElseThrow()
                .token();
        this.response = routingContext.response();
        this.eventLoop = eventLoop;
        this.environment = environment;
        this.ruleCache = ruleCache;
        this.serializedRulesCache = serializedRulesCache;
        this.intervals = intervals;
    }

    Token getToken() {
        return token;
    }

    String getEnvironment() {
        return environment;
    }

    /**
     * Starts the stream with a snapshot, unless the client requests to resume from its revision. Must be called on the
     * event loop, so that it runs before any {@code pushUpdates} task.
     */
    void start() {
        response.setWriteQueueMaxSize(2 * CHUNK_BYTES).drainHandler(_ -> pushUpdates());
        String clientRevision = routingContext.request().getHeader(HttpHeaders.LAST_EVENT_ID_HEADER);
        if (clientRevision != null
                && "return=minimal".equalsIgnoreCase(routingContext.request().getHeader("Prefer"))) {
            sentRevision = clientRevision;
        }
        if (sentRevision.equals(ruleCache.getCurrentRules(environment).getRevisionText())) {
            pendingEvents.add(SerializedRules.encodeHeartbeatEvent(ruleCache.createHeartbeat(environment)));
        }
        writePendingEvents();
    }

    void pushUpdates() {
        runOnEventLoop(this::writePendingEvents);
    }

    void sendHeartbeat(Buffer heartbeat) {
        runOnEventLoop(() -> {
            writePendingEvents();
            if (!hasUnsentData()) {
                heartbeatsMissed = 0;
                response.write(heartbeat);
            } else if (++heartbeatsMissed >= intervals.streamStallTimeout().toMillis() / Heartbeat.INTERVAL_MILLIS) {
                abortConnection();
            }
        });
    }

    void endStream() {
        runOnEventLoop(() -> {
            if (hasUnsentData()) {
                abortConnection();
            } else {
                response.end();
            }
        });
    }

    private boolean hasUnsentData() {
        return !pendingEvents.isEmpty() || response.writeQueueFull();
    }

    private void writePendingEvents() {
        while (!response.closed() && !response.writeQueueFull() && (!pendingEvents.isEmpty() || enqueueNewEvents())) {
            Buffer event = pendingEvents.element();
            int end = Math.min(event.length(), firstEventOffset + CHUNK_BYTES);
            Buffer chunk = event.slice(firstEventOffset, end);
            firstEventOffset = end;
            if (end == event.length()) {
                pendingEvents.remove();
                firstEventOffset = 0;
            }
            response.write(chunk);
        }
    }

    /** Enqueues the events up to the latest revision, and returns whether there were any. */
    private boolean enqueueNewEvents() {
        if (ruleCache.getCurrentRules(environment).getRevisionText().equals(sentRevision)) {
            return false;
        }
        SerializedRules newest = serializedRulesCache.getCurrent(environment);
        pendingEvents.addAll(newest.getEventsSince(sentRevision));
        sentRevision = newest.getRevision();
        return true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The routing context's end handler is notified of the close.
    private void abortConnection() {
        if (routingContext.request().version() == HttpVersion.HTTP_2) {
            response.reset();
        } else {
            // Every close method of Vert.x first waits for pending writes to be flushed.
            ((ConnectionBase) routingContext.request().connection())
                    .channelHandlerContext()
                    .close();
        }
    }

    private void runOnEventLoop(Runnable task) {
        eventLoop.runOnContext(_ -> {
            if (!response.ended() && !response.closed()) {
                task.run();
            }
        });
    }
}
