package dev.sluice.server.workers;

import dev.sluice.control.common.Intervals;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.ReplicaUnavailableException;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.tokens.Token;
import dev.sluice.control.tokens.TokenCache;
import dev.sluice.core.wire.Heartbeat;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.scheduler.Scheduled;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The open streams of this replica. */
@Singleton
public class RuleStreamRegistry {
    private static final int MAX_STREAMS = 20_000;

    /** The interval between closing two streams at shutdown. {@code MAX_DRAIN_MILLIS} limits the total duration. */
    private static final long DRAIN_INTERVAL_MILLIS = 2;

    private static final long MAX_DRAIN_MILLIS = 10_000;

    private final Set<RuleStream> openStreams = ConcurrentHashMap.newKeySet();
    private final RuleCache ruleCache;
    private final TokenCache tokenCache;
    private final SerializedRulesCache serializedRulesCache;
    private final Intervals intervals;
    private volatile boolean stopping;

    RuleStreamRegistry(
            RuleCache ruleCache,
            TokenCache tokenCache,
            SerializedRulesCache serializedRulesCache,
            Intervals intervals) {
        this.ruleCache = ruleCache;
        this.tokenCache = tokenCache;
        this.serializedRulesCache = serializedRulesCache;
        this.intervals = intervals;
        ruleCache.addListener(versionedRules -> openStreams.stream()
                .filter(stream -> stream.getEnvironment().equals(versionedRules.getEnvironment()))
                .forEach(RuleStream::pushUpdates));
        tokenCache.addListener(this::endRevokedStreams);
    }

    public long countStreams(String environment) {
        return openStreams.stream()
                .filter(stream -> stream.getEnvironment().equals(environment))
                .count();
    }

    /** Starts a stream. The result completes when the stream has ended. */
    Uni<Void> openStream(RoutingContext routingContext, Context eventLoop, String environment) {
        if (openStreams.size() >= MAX_STREAMS) {
            throw new ReplicaUnavailableException("This replica has " + NumberFormats.formatCount(MAX_STREAMS, "stream")
                    + " open, which is its limit.");
        }
        return Uni.createFrom()
                .emitter(emitter -> eventLoop.runOnContext(_ -> {
                    if (routingContext.response().closed()) {
                        emitter.complete(null);
                        return;
                    }
                    RuleStream stream = new RuleStream(
                            routingContext, eventLoop, environment, ruleCache, serializedRulesCache, intervals);
                    routingContext
                            .response()
                            .setChunked(true)
                            .putHeader(HttpHeaders.CONTENT_TYPE, MediaType.SERVER_SENT_EVENTS)
                            .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                            .putHeader("X-Accel-Buffering", "no");
                    openStreams.add(stream);
                    routingContext.addEndHandler(_ -> {
                        openStreams.remove(stream);
                        emitter.complete(null);
                    });
                    stream.start();
                    if (stopping) {
                        stream.endStream();
                    }
                }));
    }

    @Scheduled(every = "PT" + Heartbeat.INTERVAL_MILLIS / 1000 + "S")
    void sendHeartbeats() {
        // Closes a stream that opened concurrently with the revocation of its token.
        endRevokedStreams();
        Map<String, Buffer> heartbeats = new HashMap<>();
        openStreams.forEach(stream -> stream.sendHeartbeat(heartbeats.computeIfAbsent(
                stream.getEnvironment(),
                environment -> SerializedRules.encodeHeartbeatEvent(ruleCache.createHeartbeat(environment)))));
    }

    /** Closes the streams gradually, so that their processes do not all reconnect to the other replicas at once. */
    void drainStreams(@Observes ShutdownDelayInitiatedEvent event, Vertx vertx) {
        stopping = true;
        List<RuleStream> streams = List.copyOf(openStreams);
        long spreadMillis = Math.min(MAX_DRAIN_MILLIS, DRAIN_INTERVAL_MILLIS * streams.size());
        for (int i = 0; i < streams.size(); i++) {
            RuleStream stream = streams.get(i);
            vertx.setTimer(1 + spreadMillis * i / streams.size(), _ -> stream.endStream());
        }
    }

    private void endRevokedStreams() {
        Set<Token> valid = tokenCache.getValidTokens();
        openStreams.stream()
                .filter(stream -> !valid.contains(stream.getToken()))
                .forEach(RuleStream::endStream);
    }
}
