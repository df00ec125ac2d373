package dev.sluice.server.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.chatops.CommandInterpreter;
import dev.sluice.chatops.grammar.CommandContext;
import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.chatops.replies.ProgressReporter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.queues.store.ProgressListener;
import dev.sluice.control.storage.StoredJson;
import dev.sluice.server.http.JsonBodyReader;
import dev.sluice.server.http.Problem;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/commands")
@Produces(MediaType.APPLICATION_JSON)
public class CommandsResource {
    private static final String NDJSON = "application/x-ndjson";

    public record CommandRequest(@Nullable String text) {}

    public record CommandResponse(String text, Object data) {}

    private final CommandInterpreter interpreter;
    private final ObjectMapper objectMapper;

    CommandsResource(CommandInterpreter interpreter, ObjectMapper objectMapper) {
        this.interpreter = interpreter;
        this.objectMapper = objectMapper;
    }

    @POST
    @Operation(
            summary = "Run a line of the command language",
            description = "If Accept also lists " + NDJSON
                    + ", a long-running command streams a progress object each second, then the response or a problem.")
    public @Nullable CommandResponse runCommand(
            @Context Caller caller,
            @Context HttpServerRequest request,
            @RestQuery @Nullable String env,
            @Nullable CommandRequest body)
            throws JsonProcessingException {
        String text = JsonBodyReader.requireField(body, CommandRequest::text, "text", "{\"text\": \"feature list\"}");
        HttpServerResponse response = request.response();
        ProgressListener progress =
                String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains(NDJSON)
                        ? new ProgressReporter(
                                Stream.iterate(Duration.ofSeconds(1), elapsed -> elapsed.plusSeconds(1)),
                                line -> sendProgress(response, line))
                        : ProgressListener.NONE;
        Object finalLine;
        try {
            Reply reply = interpreter.runCommand(
                    new CommandContext(
                            caller,
                            caller.door() == RequestSource.CLI ? CommandPrefix.CLI : CommandPrefix.NONE,
                            env,
                            progress),
                    text);
            CommandResponse commandResponse = new CommandResponse(reply.toText(), reply.data());
            if (!response.headWritten()) {
                return commandResponse;
            }
            finalLine = commandResponse;
        } catch (ServiceException exception) {
            if (!response.headWritten()) {
                throw exception;
            }
            finalLine = Problem.of(exception);
        }
        response.end(objectMapper.writeValueAsString(finalLine) + "\n");
        return null;
    }

    private static void sendProgress(HttpServerResponse response, String line) {
        if (!response.headWritten()) {
            response.setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, NDJSON)
                    .putHeader("X-Accel-Buffering", "no");
        }
        response.write(StoredJson.serialize(Map.of("progress", line)) + "\n");
    }
}
