package dev.sluice.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.common.ServiceException;
import dev.sluice.control.tokens.Session;
import dev.sluice.control.tokens.SessionService;
import dev.sluice.server.http.Problem;
import dev.sluice.server.security.TokenAuthenticator;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path(ConsoleSecurityFilter.ROOT)
@Produces(ConsoleTemplates.HTML)
public class SignInResource {
    /** Matches only console pages, which prevents an open redirect through {@code next}. */
    private static final Pattern CONSOLE_PAGE =
            Pattern.compile(ConsoleSecurityFilter.ROOT + "(/[a-z]+)?(\\?[!-~]{0,2000})?");

    private final TokenAuthenticator tokenAuthenticator;
    private final SessionService sessionService;

    SignInResource(TokenAuthenticator tokenAuthenticator, SessionService sessionService) {
        this.tokenAuthenticator = tokenAuthenticator;
        this.sessionService = sessionService;
    }

    @GET
    @Path("sign-in")
    public String renderForm(@RestQuery @Nullable String next) {
        return renderSignInPage(next, "");
    }

    @POST
    @Path("sign-in")
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    public Response signIn(
            HttpServerRequest request, @RestForm @Nullable String token, @RestForm @Nullable String next) {
        String secret = requireNonNullElse(token, "").strip();
        try {
            SessionCookie.setValue(
                    request,
                    sessionService.createSession(tokenAuthenticator.authenticateToken(request, secret), secret));
        } catch (ServiceException exception) {
            return Response.status(Problem.of(exception).status())
                    .entity(renderSignInPage(next, exception.getMessage()))
                    .build();
        }
        // Response.seeOther would make the URL absolute, with the internal scheme and host behind the proxy.
        request.response().putHeader(HttpHeaders.LOCATION, getRedirectTarget(next));
        return Response.status(Response.Status.SEE_OTHER).build();
    }

    @POST
    @Path("sign-out")
    public Response signOut(@Context Session session, HttpServerRequest request) {
        sessionService.endSession(session);
        SessionCookie.clearValue(request);
        return Response.noContent()
                .header("HX-Redirect", ConsoleSecurityFilter.SIGN_IN)
                .build();
    }

    private String renderSignInPage(@Nullable String next, String error) {
        return ConsoleTemplates.signIn(getRedirectTarget(next), error).render();
    }

    private static String getRedirectTarget(@Nullable String next) {
        return next != null && CONSOLE_PAGE.matcher(next).matches() ? next : ConsoleSecurityFilter.ROOT;
    }
}
