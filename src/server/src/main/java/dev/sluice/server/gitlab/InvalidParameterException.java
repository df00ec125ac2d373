package dev.sluice.server.gitlab;

import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/**
 * Thrown if a parameter fails validation. GitLab returns validation errors in the field {@code error}, and other errors
 * in the field {@code message}.
 */
public final class InvalidParameterException extends RequestRejectedException {
    private static final long serialVersionUID = 1;

    InvalidParameterException(String message) {
        super(ErrorCode.INVALID, message);
    }

    public static class InvalidParameterMapper {
        @ServerExceptionMapper
        public Response mapException(InvalidParameterException exception) {
            return Response.status(Response.Status.BAD_REQUEST)
                    .type(MediaType.APPLICATION_JSON)
                    .entity(Map.of("error", exception.getMessage()))
                    .build();
        }
    }
}
