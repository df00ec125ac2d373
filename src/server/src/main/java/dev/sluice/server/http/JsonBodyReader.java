package dev.sluice.server.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.storage.RecordComponentNaming;
import dev.sluice.core.wire.Report;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deserializes a request body into a record regardless of its Content-Type, with descriptive errors. An unknown field
 * is rejected, since ignoring a misspelled {@code scope} would apply a change to more jobs.
 */
@Provider
@Consumes({MediaType.APPLICATION_JSON, MediaType.WILDCARD})
public class JsonBodyReader implements MessageBodyReader<Record> {
    private static final int MAX_NESTING = 16;

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_NESTING)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .accessorNaming(new RecordComponentNaming())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            .build();

    private static final LoadingCache<Class<?>, List<String>> NON_NULL_FIELDS = CacheBuilder.newBuilder()
            .build(CacheLoader.from(type -> Stream.of(type.getRecordComponents())
                    .filter(field -> field.isAnnotationPresent(RejectNull.class))
                    .map(field -> field.getName())
                    .toList()));

    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type.isRecord();
    }

    @Override
    public @Nullable Record readFrom(
            Class<Record> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream body) {
        return readRecord(type, body);
    }

    /** Deserializes {@code body}. Public for resources that have their own error format. */
    public static <R extends Record> @Nullable R readRecord(Class<R> type, InputStream body) {
        try {
            // A process may be newer than the server, so a report may have unknown fields.
            ObjectReader reader = MAPPER.readerFor(type);
            return Report.class.equals(type)
                    ? reader.without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                            .readValue(body)
                    : reader.readValue(rejectNullFields(type, body));
        } catch (IOException exception) {
            String fields = Stream.of(type.getRecordComponents())
                    .map(field -> field.getName())
                    .collect(Collectors.joining(", "));
            throw RequestRejectedException.invalid(
                    describeError(exception) + " Send one JSON object, with fields out of: " + fields + ".");
        }
    }

    /** Parses {@code body} without a fixed schema, with the same parser limits as {@code readRecord}. */
    public static JsonNode readTree(byte[] body) {
        try {
            return MAPPER.readTree(body);
        } catch (IOException exception) {
            throw RequestRejectedException.invalid(describeError(exception));
        }
    }

    /**
     * Returns the value of {@code field}, or throws an exception that shows {@code example} if the body or the value is
     * null.
     */
    public static <B, F> F requireField(@Nullable B body, Function<B, @Nullable F> field, String name, String example) {
        F value = body == null ? null : field.apply(body);
        if (value == null) {
            throw RequestRejectedException.invalid("The body needs the field " + name + ", such as " + example + ".");
        }
        return value;
    }

    private static InputStream rejectNullFields(Class<? extends Record> type, InputStream body) throws IOException {
        List<String> fieldNames = NON_NULL_FIELDS.getUnchecked(type);
        if (fieldNames.isEmpty()) {
            return body;
        }
        byte[] bytes = body.readAllBytes();
        JsonNode fields = MAPPER.readTree(bytes);
        for (String fieldName : fieldNames) {
            if (fields.path(fieldName).isNull()) {
                throw RequestRejectedException.invalid(
                        "The field %s is null. Give it a value, or leave it out to do without it."
                                .formatted(fieldName));
            }
        }
        return new ByteArrayInputStream(bytes);
    }

    private static String describeError(IOException exception) {
        if (Throwables.getCausalChain(exception).stream().anyMatch(StreamConstraintsException.class::isInstance)) {
            return "The JSON is nested deeper than " + MAX_NESTING + " levels, or has an overlong number or name.";
        }
        if (exception instanceof UnrecognizedPropertyException unknown) {
            return "There is no field " + TextUtils.quote(unknown.getPropertyName()) + ".";
        }
        if (Throwables.getRootCause(exception) instanceof JsonMappingException mapping
                && !mapping.getPath().isEmpty()) {
            return "The field "
                    + TextUtils.quote(
                            String.valueOf(mapping.getPath().getFirst().getFieldName())) + " has the wrong type.";
        }
        JsonLocation location = exception instanceof JsonProcessingException json ? json.getLocation() : null;
        return "The body is not valid JSON of the right shape"
                + (location == null || location.getColumnNr() < 1
                        ? "."
                        : " (line " + location.getLineNr() + ", column " + location.getColumnNr() + ").");
    }
}
