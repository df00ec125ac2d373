package dev.sluice.server.gitlab;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.CaseFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagValue;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flag in GitLab's response format.
 *
 * @param definition always null: Sluice has no flag definitions
 */
public record Feature(
        String name,
        String state,
        List<FeatureGate> gates,
        @Nullable Object definition,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {
    static final String PERCENTAGE_OF_ACTORS = "percentage_of_actors";
    static final String PERCENTAGE_OF_TIME = "percentage_of_time";

    public record FeatureGate(String key, Object value) {}

    /**
     * Returns one feature for each alias of {@code flag}, with both percentage keys. A client searches for the alias
     * and the key that it set, and Sluice stores neither.
     */
    static Stream<Feature> streamAliases(Flag flag) {
        return flag.parseName().listAliases().stream()
                .map(name -> of(name, flag, List.of(PERCENTAGE_OF_ACTORS, PERCENTAGE_OF_TIME), List.of()));
    }

    /**
     * Converts {@code flag} to GitLab's format. A percentage that is sampled per execution is listed under {@code
     * randomPercentageKeys}, since it matches both GitLab gate types.
     */
    static Feature of(String name, Flag flag, List<String> randomPercentageKeys, List<String> warnings) {
        FlagValue base = flag.resolveBaseValue();
        List<FlagGate> overrides = flag.listOverrides();
        List<FeatureGate> gates = new ArrayList<>(List.of(new FeatureGate("boolean", base.enablesAll())));
        if (!overrides.isEmpty()) {
            gates.add(new FeatureGate(
                    "actors", overrides.stream().map(Feature::formatActor).toList()));
        }
        if (base.hasPercentage()) {
            boolean isRandom = flag.parseName().kind() == FlagKind.RUN && base.sticky() == null;
            List<String> keys = isRandom ? randomPercentageKeys : List.of(PERCENTAGE_OF_ACTORS);
            keys.forEach(key -> gates.add(new FeatureGate(key, NumberFormats.roundPercent(base.percent()))));
        }
        String state = base.enablesAll() ? "on" : "off";
        boolean conditional = base.hasPercentage()
                || overrides.stream().anyMatch(gate -> !gate.value().equals(base));
        return new Feature(name, conditional ? "conditional" : state, gates, null, warnings);
    }

    private static String formatActor(FlagGate override) {
        return override.scope().entrySet().stream()
                .map(term ->
                        CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, term.getKey()) + ":" + term.getValue())
                .collect(Collectors.joining("&", "", override.value().enablesAll() ? "" : ":opt_out"));
    }
}
