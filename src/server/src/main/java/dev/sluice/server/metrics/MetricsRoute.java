package dev.sluice.server.metrics;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.server.http.Problem;
import dev.sluice.server.security.CallerPrincipal;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Serves {@code /q/metrics} instead of Quarkus's built-in route, whose registry is not filtered by caller: a token
 * scoped to one environment must not read the queues and workers of another environment.
 */
@Singleton
class MetricsRoute {
    private static final String PATH = "/q/metrics";

    /** The filter priority. The filter runs after anonymous requests have been rejected. */
    private static final int PRIORITY = SecurityHandlerPriorities.AUTHORIZATION - 1;

    private final EnvironmentRegistry environments;
    private final MetricsCollector collector;
    private final CollectorRegistry runtimeRegistry;

    @SuppressWarnings("deprecation") // Quarkus provides this registry type.
    MetricsRoute(
            EnvironmentRegistry environments, MetricsCollector collector, PrometheusMeterRegistry runtimeRegistry) {
        this.environments = environments;
        this.collector = collector;
        this.runtimeRegistry = runtimeRegistry.getPrometheusRegistry();
    }

    void registerFilter(@Observes Filters filters) {
        filters.register(this::filterRequest, PRIORITY);
    }

    private void filterRequest(RoutingContext routingContext) {
        String path = routingContext.normalizedPath();
        if (!path.startsWith(PATH)) {
            routingContext.next();
            return;
        }
        Caller caller = CallerPrincipal.findPrincipal(routingContext, CallerPrincipal.class)
                .orElseThrow()
                .caller();
        try {
            caller.requirePermission(Permission.READ);
        } catch (RequestRejectedException rejection) {
            Problem.of(rejection).sendResponse(routingContext);
            return;
        }
        if ((path.equals(PATH) || path.equals(PATH + "/"))
                && routingContext.request().method().equals(HttpMethod.GET)) {
            sendMetrics(routingContext, caller);
        } else {
            routingContext.next();
        }
    }

    private void sendMetrics(RoutingContext routingContext, Caller caller) {
        String contentType =
                TextFormat.chooseContentType(routingContext.request().getHeader(HttpHeaders.ACCEPT));
        Future.fromCompletionStage(
                        collector.collectSamples(environments.getNames().stream()
                                .filter(caller::canAccess)
                                .toList()),
                        routingContext.vertx().getOrCreateContext())
                .compose(collected ->
                        routingContext.vertx().executeBlocking(() -> formatMetrics(collected, contentType), false))
                .onSuccess(text -> routingContext
                        .response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, contentType)
                        .end(text))
                .onFailure(routingContext::fail);
    }

    private String formatMetrics(List<MetricSamples> collected, String contentType) throws IOException {
        List<Collector.MetricFamilySamples> families = new ArrayList<>();
        for (Metric metric : Metric.values()) {
            families.add(metric.createFamily(collected.stream()
                    .flatMap(samples -> samples.getSamples(metric).stream())
                    .toList()));
        }
        families.addAll(Collections.list(runtimeRegistry.metricFamilySamples()));
        StringWriter text = new StringWriter();
        TextFormat.writeFormat(contentType, text, Collections.enumeration(families));
        return text.toString();
    }
}
