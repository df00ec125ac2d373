package dev.sluice.server.api;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.model.JobScope;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the scope and filter values of a request body. */
final class JobScopeParser {
    private JobScopeParser() {}

    static JobScope parseScope(@Nullable Map<String, List<String>> terms) {
        if (terms == null) {
            return JobScope.ALL;
        }
        if (terms.isEmpty()) {
            throw RequestRejectedException.invalid(
                    "The scope is empty. Give one such as {\"project\": \"acme/shop\"}, or leave it out to mean every job.");
        }
        JobScope scope = JobScope.ALL;
        for (Map.Entry<String, List<String>> term : terms.entrySet()) {
            scope = scope.withAttribute(term.getKey(), splitValues(term.getValue()));
        }
        return scope;
    }

    /**
     * Splits each of {@code values} at commas, as the command parser does. A null element becomes an empty string,
     * which fails validation.
     */
    static List<String> splitValues(@Nullable List<String> values) {
        return requireNonNullElse(values, List.<String>of()).stream()
                .flatMap(value -> Splitter.on(',').trimResults().splitToStream(requireNonNullElse(value, "")))
                .toList();
    }
}
