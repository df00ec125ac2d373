package dev.sluice.server.http;

import com.google.common.collect.ImmutableMap;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.MediaType;
import org.jspecify.annotations.Nullable;

/** The protocol of a request's path, which determines the token header and the error format. */
public enum ApiDialect {
    SLUICE(null),
    GITLAB("Private-Token"),
    OFREP("X-API-Key");

    private static final String KEY = "sluice.dialect";

    private final @Nullable String tokenHeader;

    ApiDialect(@Nullable String tokenHeader) {
        this.tokenHeader = tokenHeader;
    }

    static void selectByPath(RoutingContext routingContext, String normalizedPath) {
        if (normalizedPath.startsWith("/api/v4/")) {
            routingContext.put(KEY, GITLAB);
        } else if (normalizedPath.startsWith("/ofrep/")) {
            routingContext.put(KEY, OFREP);
        }
    }

    public static ApiDialect of(RoutingContext routingContext) {
        return routingContext.get(KEY, SLUICE);
    }

    /** Returns the header that is accepted as an alternative to {@code Authorization}, or null. */
    public @Nullable String getTokenHeader() {
        return tokenHeader;
    }

    String getErrorContentType() {
        return this == SLUICE ? Problem.TYPE : MediaType.APPLICATION_JSON;
    }

    Object toErrorBody(Problem problem) {
        return switch (this) {
            case SLUICE -> problem;
            case OFREP -> ImmutableMap.of("errorCode", "GENERAL", "errorDetails", problem.detail());
            case GITLAB -> toGitLabError(problem);
        };
    }

    private static Object toGitLabError(Problem problem) {
        String status = problem.status() + " " + (problem.status() == 400 ? "Bad request" : problem.title());
        return switch (problem.status()) {
            // Clients compare these messages exactly, so the cause is a separate field.
            case 401, 403, 404 -> ImmutableMap.of("message", status, "detail", problem.detail());
            default -> ImmutableMap.of("message", status + " - " + problem.detail());
        };
    }
}
