package dev.sluice.server.http;

import com.google.common.net.HttpHeaders;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.container.ResourceInfo;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/**
 * Rejects a query parameter that the resource would ignore: {@code ?environment=staging} must not change production.
 */
public class QueryParameterFilter {
    private final Map<Method, List<String>> namesByMethod = new ConcurrentHashMap<>();

    @ServerRequestFilter
    public void validateParameters(ResourceInfo resource, RoutingContext routingContext) {
        // GitLab parameters may also be in the body, so ParameterParser validates them.
        if (ApiDialect.of(routingContext) == ApiDialect.GITLAB) {
            return;
        }
        if (routingContext.request().method().equals(HttpMethod.DELETE) && hasBody(routingContext.request())) {
            throw RequestRejectedException.invalid(
                    "DELETE takes no body, and removes all of what its path names. To change a part, PUT a value for it.");
        }
        if (routingContext.request().query() == null) {
            return;
        }
        List<String> names =
                namesByMethod.computeIfAbsent(resource.getResourceMethod(), QueryParameterFilter::findDeclaredNames);
        for (String name : routingContext.queryParams().names()) {
            if (!names.contains(name)) {
                throw RequestRejectedException.invalid("There is no parameter %s here. There are: %s."
                        .formatted(TextUtils.quote(name), names.isEmpty() ? "none" : String.join(", ", names)));
            }
            List<String> values = routingContext.queryParam(name);
            if (values.size() > 1 || values.getFirst().isBlank()) {
                throw RequestRejectedException.invalid(
                        "The parameter " + name + " needs exactly one value. Leave it out for the default.");
            }
        }
    }

    private static boolean hasBody(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? request.headers().contains(HttpHeaders.TRANSFER_ENCODING) : !length.equals("0");
    }

    private static List<String> findDeclaredNames(Method method) {
        return Stream.of(method.getParameters())
                .flatMap(QueryParameterFilter::streamQueryNames)
                .toList();
    }

    /** Returns the query parameter names that {@code parameter} binds, directly or as a {@code @BeanParam} record. */
    private static Stream<String> streamQueryNames(Parameter parameter) {
        if (parameter.isAnnotationPresent(BeanParam.class)) {
            return Stream.of(parameter.getType().getDeclaredFields())
                    .filter(field -> field.isAnnotationPresent(RestQuery.class))
                    .map(Field::getName);
        }
        return parameter.isAnnotationPresent(RestQuery.class) ? Stream.of(parameter.getName()) : Stream.empty();
    }
}
