package dev.sluice.bench.interfaces;

import dev.sluice.bench.harness.FlagCatalog;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import java.util.List;

/**
 * An endpoint that has no equivalent command.
 *
 * @param body the POST body, or empty for a GET
 * @param expected a substring of every correct response
 */
record EndpointCase(String path, String body, String expected) {
    private static final String HELD_WORKER = FlagCatalog.getHeldWorkerName(1);
    private static final String CONTEXT = "{\"context\": {\"targetingKey\": \"42\"}}";

    static final List<EndpointCase> ALL = List.of(
            new EndpointCase("/sdk/v1/rules", "", HELD_WORKER),
            new EndpointCase("/sdk/v1/controlled", "", HELD_WORKER),
            new EndpointCase("/sdk/v1/decide", "{\"worker\": \"" + HELD_WORKER + "\"}", "defer"),
            new EndpointCase("/sdk/v1/admit", "{\"worker\": \"" + HELD_WORKER + "\"}", "accept"),
            new EndpointCase("/ofrep/v1/evaluate/flags/" + FlagCatalog.getRunFlagName(HELD_WORKER), CONTEXT, "false"),
            new EndpointCase("/ofrep/v1/evaluate/flags", CONTEXT, HELD_WORKER),
            new EndpointCase("/api/v4/features", "", HELD_WORKER),
            new EndpointCase("/q/metrics", "", "sluice_"),
            new EndpointCase("/console", "", "com.acme."),
            new EndpointCase("/console/audit", "", "admin"),
            new EndpointCase("/console/audit?text=nowhere", "", "nowhere"),
            new EndpointCase("/console/audit?actor=nobody", "", "nobody"));

    long measureCallNanos(ApiClient api) {
        long start = System.nanoTime();
        ApiResponse response = (body.isEmpty() ? api.get(path) : api.post(path, body)).requireSuccess();
        long nanos = System.nanoTime() - start;
        if (!response.body().contains(expected)) {
            throw new IllegalStateException(path + " lacks " + expected + ": " + response.body());
        }
        return nanos;
    }
}
