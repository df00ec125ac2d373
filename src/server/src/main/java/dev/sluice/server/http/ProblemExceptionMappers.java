package dev.sluice.server.http;

import dev.sluice.control.common.ServiceException;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Maps exceptions from resources to a {@link Problem} in the request's {@link ApiDialect}. */
public class ProblemExceptionMappers {
    private static final Logger LOG = Logger.getLogger(ProblemExceptionMappers.class);

    @ServerExceptionMapper
    public Response mapRejection(ServiceException exception, RoutingContext routingContext) {
        return buildResponse(routingContext, Problem.of(exception));
    }

    @ServerExceptionMapper
    public Response mapRoutingError(WebApplicationException exception, RoutingContext routingContext) {
        int status = exception.getResponse().getStatus();
        return buildResponse(
                routingContext,
                Problem.of(
                        status,
                        switch (status) {
                            case 404 -> "There is nothing at this path. The API is described at /q/openapi.";
                            case 405 -> "This path does not take this method. The API is described at /q/openapi.";
                            case 406 -> "This path cannot respond with a type that the Accept header allows.";
                            default -> "The request could not be read. The API is described at /q/openapi.";
                        }));
    }

    @ServerExceptionMapper
    public Response mapUnexpectedException(Exception exception, RoutingContext routingContext) {
        LOG.error("A request failed", exception);
        return buildResponse(
                routingContext, Problem.of(500, "Sluice failed on this request, and its log has the cause."));
    }

    private static Response buildResponse(RoutingContext routingContext, Problem problem) {
        ApiDialect dialect = ApiDialect.of(routingContext);
        return Response.status(problem.status())
                .type(dialect.getErrorContentType())
                .entity(dialect.toErrorBody(problem))
                .build();
    }
}
