package dev.sluice.server.console;

import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.sluice.control.common.RequestRejectedException;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.jboss.resteasy.reactive.RestPath;

/** Serves scripts, styles and the icon from {@code console/assets} on the class path. */
@Path(ConsoleSecurityFilter.ROOT + "/assets")
public class AssetsResource {
    private static final Map<String, String> CONTENT_TYPES =
            Map.of("js", "text/javascript;charset=UTF-8", "css", "text/css;charset=UTF-8", "svg", "image/svg+xml");

    @GET
    @Path("{name: [\\w-][\\w.-]*}.{extension: js|css|svg}")
    public Response getAsset(
            HttpServerResponse response, Request request, @RestPath String name, @RestPath String extension)
            throws IOException {
        try (InputStream file = AssetsResource.class.getResourceAsStream("/console/assets/" + name + "." + extension)) {
            if (file == null) {
                throw RequestRejectedException.notFound("There is no such asset.");
            }
            byte[] bytes = file.readAllBytes();
            EntityTag tag = new EntityTag(Hashing.murmur3_128().hashBytes(bytes).toString());
            response.putHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
            return requireNonNullElse(
                            request.evaluatePreconditions(tag), Response.ok(bytes, CONTENT_TYPES.get(extension)))
                    .tag(tag)
                    .build();
        }
    }
}
