package dev.sluice.sdk.internal;

import dev.sluice.core.wire.AdmitAnswer;
import dev.sluice.core.wire.AdmitRequest;
import dev.sluice.core.wire.PermitAnswer;
import dev.sluice.core.wire.PermitRequest;
import dev.sluice.core.wire.Upkeep;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The blocking server calls for limits and unique keys. Each request is built from the current revision. */
final class FlowApi {
    /** The timeout for a call whose response the server does not delay. */
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);

    private final ServerApi server;
    private final CurrentRules currentRules;

    FlowApi(ServerApi server, CurrentRules currentRules) {
        this.server = server;
        this.currentRules = currentRules;
    }

    PermitAnswer requestPermit(Function<@Nullable String, PermitRequest> request)
            throws IOException, InterruptedException {
        Duration timeout = REQUEST_TIMEOUT.plusMillis(PermitRequest.PATIENCE_MILLIS);
        return JsonCodec.fromJson(
                server.postJson("permits", request.apply(currentRules.getRevision()), timeout),
                PermitAnswer.class,
                "granted");
    }

    AdmitAnswer requestAdmission(Function<@Nullable String, AdmitRequest> request)
            throws IOException, InterruptedException {
        AdmitAnswer response = JsonCodec.fromJson(
                server.postJson("admit", request.apply(currentRules.getRevision()), REQUEST_TIMEOUT),
                AdmitAnswer.class,
                "action");
        if (!response.checked()) {
            throw new IOException(response.reason());
        }
        return response;
    }

    Upkeep.Answer sendLeaseUpdate(Upkeep upkeep) throws IOException, InterruptedException {
        return JsonCodec.fromJson(server.postJson("upkeep", upkeep, REQUEST_TIMEOUT), Upkeep.Answer.class, "nowMillis");
    }
}
