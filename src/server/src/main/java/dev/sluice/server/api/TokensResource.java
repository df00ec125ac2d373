package dev.sluice.server.api;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.Role;
import dev.sluice.control.common.Page;
import dev.sluice.control.tokens.Token;
import dev.sluice.control.tokens.TokenService;
import dev.sluice.server.http.JsonBodyReader;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/tokens")
@Produces(MediaType.APPLICATION_JSON)
public class TokensResource {
    public record TokenRequest(
            @Nullable String name,
            @Nullable String role,
            @Nullable String environment,
            @Nullable String reason) {}

    private static final String EXAMPLE = "{\"name\": \"billing-workers\", \"role\": \"worker\"}";

    private final TokenService tokenService;

    TokensResource(TokenService tokenService) {
        this.tokenService = tokenService;
    }

    @GET
    @Operation(summary = "List tokens")
    public Page<Token> listTokens(@Context Caller caller, @BeanParam PageParameters page) {
        return tokenService.listTokens(caller, page.toPageRequest());
    }

    @POST
    @ResponseStatus(201)
    @Operation(summary = "Create a token", description = "The secret is returned only in this response.")
    public TokenService.IssuedToken createToken(@Context Caller caller, @Nullable TokenRequest body) {
        String name = JsonBodyReader.requireField(body, TokenRequest::name, "name", EXAMPLE);
        Role role = Role.parse(JsonBodyReader.requireField(body, TokenRequest::role, "role", EXAMPLE));
        return tokenService.createToken(caller, name, role, requireNonNull(body).environment(), body.reason());
    }

    @DELETE
    @Path("{name}")
    @Operation(summary = "Revoke a token and close its streams")
    public Token revokeToken(@Context Caller caller, @RestPath String name, @RestQuery @Nullable String reason) {
        return tokenService.revokeToken(caller, name, reason);
    }
}
