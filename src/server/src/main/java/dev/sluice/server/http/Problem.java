package dev.sluice.server.http;

import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.ReplicaUnavailableException;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.storage.StoredJson;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.HttpHeaders;

/** An error response in the format of RFC 9457. */
public record Problem(String title, int status, String detail) {
    public static final String TYPE = "application/problem+json";

    static Problem of(int status, String detail) {
        return new Problem(HttpResponseStatus.valueOf(status).reasonPhrase(), status, detail);
    }

    public static Problem of(ServiceException exception) {
        int status = switch (exception) {
            case RequestRejectedException rejection -> toHttpStatus(rejection.getErrorCode());
            case StoreUnavailableException _, ReplicaUnavailableException _ -> 503;
        };
        return of(status, exception.getMessage());
    }

    private static int toHttpStatus(ErrorCode errorCode) {
        return switch (errorCode) {
            case INVALID -> 400;
            case UNAUTHENTICATED -> 401;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case PRECONDITION_FAILED -> 412;
            case TOO_LARGE -> 413;
            case TOO_MANY_REQUESTS -> 429;
        };
    }

    /** Sends this problem from a Vert.x filter, where no exception mapper applies. */
    public void sendResponse(RoutingContext routingContext) {
        // Discard the rest of the body; otherwise a client that is still sending would not read the response.
        if (!routingContext.request().isEnded()) {
            routingContext.request().resume();
        }
        ApiDialect dialect = ApiDialect.of(routingContext);
        routingContext
                .response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, dialect.getErrorContentType())
                .end(StoredJson.serialize(dialect.toErrorBody(this)));
    }
}
