package dev.sluice.control.common;

import com.google.common.collect.ImmutableMap;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.AbstractConfigSource;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A configuration source over environment variables, in which {@code sluice.alert.after} is {@code SLUICE_ALERT_AFTER}.
 * Unlike SmallRye's own source, it trims values and treats a blank value as unset, so that the default applies.
 *
 * <p>Mappings declare their values as strings, and the settings records validate them: SmallRye's conversion errors
 * quote the value, which may be a secret, and do not name the variable.
 */
public final class EnvironmentVariables extends AbstractConfigSource {
    private static final long serialVersionUID = 1L;

    private final ImmutableMap<String, String> values;

    public EnvironmentVariables(Map<String, String> variables) {
        super("Sluice environment variables", DEFAULT_ORDINAL);
        // Names are case-insensitive after the prefix. If two names differ only in case, the upper-case name sorts
        // first and is kept.
        values = variables.entrySet().stream()
                .filter(variable -> variable.getKey().startsWith("SLUICE_")
                        && !variable.getValue().isBlank())
                .sorted(Map.Entry.comparingByKey())
                .collect(ImmutableMap.toImmutableMap(
                        variable -> toVariableSegment(variable.getKey()),
                        variable -> variable.getValue().strip(),
                        (first, _) -> first));
    }

    /** Returns {@code name} as it appears in variable names: {@code eu-canary} becomes {@code EU_CANARY}. */
    public static String toVariableSegment(String name) {
        return name.toUpperCase(Locale.ROOT).replace('-', '_').replace('.', '_');
    }

    /** Binds the variables to the {@code @ConfigMapping} interface {@code type}. */
    public <T> T readMapping(Class<T> type) {
        return readMapping(type, type.getAnnotation(ConfigMapping.class).prefix());
    }

    /** Binds the variables under {@code prefix} to the {@code @ConfigMapping} interface {@code type}. */
    public <T> T readMapping(Class<T> type, String prefix) {
        return new SmallRyeConfigBuilder()
                .withSources(this)
                .withMapping(type, prefix)
                .withValidateUnknown(false)
                .build()
                .getConfigMapping(type, prefix);
    }

    @Override
    public @Nullable String getValue(String propertyName) {
        return values.get(toVariableSegment(propertyName));
    }

    @Override
    public Set<String> getPropertyNames() {
        return values.keySet().stream()
                .map(name -> name.toLowerCase(Locale.ROOT).replace('_', '.'))
                .collect(Collectors.toSet());
    }
}
