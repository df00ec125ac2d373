package dev.sluice.server.http;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Selects the request's {@link ApiDialect}, and rejects a malformed URL before authentication reads its path. */
@Singleton
class RequestUrlFilter {
    void registerFilter(@Observes Filters filters) {
        filters.register(RequestUrlFilter::filterRequest, SecurityHandlerPriorities.AUTHENTICATION + 1);
    }

    private static void filterRequest(RoutingContext routingContext) {
        try {
            ApiDialect.selectByPath(routingContext, routingContext.normalizedPath());
            // Decodes the query string, which throws if it has an invalid escape.
            routingContext.request().params();
        } catch (IllegalArgumentException _) {
            Problem.of(400, "The address has a broken percent escape.").sendResponse(routingContext);
            return;
        }
        routingContext.next();
    }
}
