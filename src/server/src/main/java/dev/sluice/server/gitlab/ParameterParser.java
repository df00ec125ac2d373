package dev.sluice.server.gitlab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.server.http.JsonBodyReader;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/**
 * Parses parameters from a request's query string and body. GitLab ignores an unknown parameter; this parser rejects
 * it, since ignoring a misspelled target or filter would apply the change to more jobs.
 */
final class ParameterParser {
    private static final int MAX_PAIRS = 1_000;

    private final Collection<String> allowedNames;
    private final Map<String, String> values = new HashMap<>();

    private ParameterParser(Collection<String> allowedNames) {
        this.allowedNames = allowedNames;
    }

    static Map<String, String> parseParameters(
            HttpServerRequest request, byte[] body, Collection<String> allowedNames) {
        ParameterParser parser = new ParameterParser(allowedNames);
        parser.addForm(requireNonNullElse(request.query(), ""));
        if (body.length > 0) {
            parser.addBody(requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_TYPE), ""), body);
        }
        return parser.values;
    }

    private void addBody(String contentType, byte[] body) {
        String type = contentType.toLowerCase(Locale.ROOT);
        if (type.startsWith("application/json")) {
            addJson(JsonBodyReader.readTree(body));
        } else if (type.startsWith("multipart/form-data")) {
            addMultipart(contentType, body);
        } else {
            addForm(new String(body, UTF_8).strip());
        }
    }

    private void addForm(String form) {
        // The decoder stops silently at a # or after MAX_PAIRS pairs, which could discard a target.
        if (form.chars().filter(c -> c == '&').count() >= MAX_PAIRS) {
            throw RequestRejectedException.invalid("A request has at most 1,000 parameters.");
        }
        try {
            new QueryStringDecoder(form.replace("#", "%23"), UTF_8, false, MAX_PAIRS, true)
                    .parameters()
                    .forEach((name, all) -> all.forEach(value -> addParameter(name, value)));
        } catch (IllegalArgumentException _) {
            throw RequestRejectedException.invalid("The form has a broken percent escape. Write % as %25.");
        }
    }

    private void addJson(JsonNode json) {
        if (!json.isObject()) {
            throw RequestRejectedException.invalid("The body must be one JSON object.");
        }
        for (Map.Entry<String, JsonNode> field : json.properties()) {
            addParameter(field.getKey(), field.getValue().asText(""));
            if (field.getValue().isContainerNode()) {
                throw new InvalidParameterException(field.getKey() + " is invalid");
            }
        }
    }

    private void addMultipart(String contentType, byte[] body) {
        DefaultFullHttpRequest form =
                new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/", Unpooled.wrappedBuffer(body));
        form.headers().set(HttpHeaders.CONTENT_TYPE, contentType);
        try {
            HttpPostMultipartRequestDecoder decoder =
                    new HttpPostMultipartRequestDecoder(new DefaultHttpDataFactory(false), form);
            try {
                if (!new String(body, UTF_8).stripTrailing().endsWith("--")
                        || decoder.currentPartialHttpData() != null) {
                    throw RequestRejectedException.invalid("The multipart form is truncated.");
                }
                for (var part : decoder.getBodyHttpDatas()) {
                    addParameter(part.getName(), ((HttpData) part).getString(UTF_8));
                }
            } finally {
                decoder.destroy();
            }
        } catch (DecoderException | IOException _) {
            throw RequestRejectedException.invalid("The multipart form is malformed.");
        }
    }

    private void addParameter(String name, String value) {
        if (!allowedNames.contains(name)) {
            throw new InvalidParameterException("%s is not a parameter here.%s There are: %s."
                    .formatted(
                            TextUtils.quote(name),
                            TextUtils.formatSuggestion(name, allowedNames),
                            String.join(", ", new TreeSet<>(allowedNames))));
        }
        String previous = values.put(name, value.strip());
        if (previous != null && !previous.equals(value.strip())) {
            throw new InvalidParameterException(name + " is given twice, with different values");
        }
    }
}
