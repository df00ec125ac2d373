package dev.sluice.server.console;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Converts a form to a command line: the field {@code command}, each field {@code argument}, and each non-blank option
 * field such as {@code --reason}. Values are quoted, so input cannot inject an option.
 */
record CommandForm(MultivaluedMap<String, String> fields) {
    private static final Pattern OPTION = Pattern.compile("--[a-z-]+");

    String toCommandLine() {
        return requireValue("command")
                + formatArguments("", fields.getOrDefault("argument", List.of()))
                + formatOptions();
    }

    String formatOptions() {
        return fields.entrySet().stream()
                .filter(field -> OPTION.matcher(field.getKey()).matches())
                .sorted(Map.Entry.comparingByKey())
                .map(field -> formatArguments(field.getKey() + " ", field.getValue()))
                .collect(Collectors.joining());
    }

    Optional<String> findValue(String field) {
        return Optional.ofNullable(fields.getFirst(field)).filter(value -> !value.isBlank());
    }

    String requireValue(String field) {
        return findValue(field).orElseThrow(() -> RequestRejectedException.invalid("The form has no " + field + "."));
    }

    private static String formatArguments(String prefix, List<String> values) {
        return values.stream()
                .filter(value -> !value.isBlank())
                .map(value -> " " + prefix + TextUtils.quoteArgument(value.strip()))
                .collect(Collectors.joining());
    }
}
