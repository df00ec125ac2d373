package dev.sluice.control.common;

import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.wire.Report;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests corrections for misspelled flag and worker names. */
public final class NameSuggester {
    private static final int MAX_PREFIX_EDITS = 2;
    private static final Pattern DEFER_PREFIX_SYNONYM =
            Pattern.compile("(?i)(?:defer|pause|stop|hold|disable)_(?:sidekiq_)?jobs?_(.+)");

    private NameSuggester() {}

    /**
     * Returns the job flag whose prefix is a synonym of, or within {@code MAX_PREFIX_EDITS} edits of, the start of
     * {@code name}.
     */
    public static Optional<FlagName> suggestJobFlag(String name) {
        Matcher verb = DEFER_PREFIX_SYNONYM.matcher(name);
        if (verb.matches()) {
            return Optional.of(new FlagName(FlagKind.RUN, verb.group(1)));
        }
        FlagName best = null;
        int minDistance = MAX_PREFIX_EDITS + 1;
        for (FlagKind kind : List.of(FlagKind.RUN, FlagKind.DROP)) {
            for (String prefix : kind.listPrefixes()) {
                for (int prefixLength = prefix.length() - MAX_PREFIX_EDITS;
                        prefixLength <= prefix.length() + MAX_PREFIX_EDITS && prefixLength < name.length();
                        prefixLength++) {
                    String start = name.substring(0, prefixLength)
                            .toLowerCase(Locale.ROOT)
                            .replaceAll("[-.: ]", "_");
                    int distance = LevenshteinDistance.getDefaultInstance().apply(start, prefix);
                    if (distance < minDistance) {
                        minDistance = distance;
                        best = new FlagName(kind, name.substring(prefixLength));
                    }
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** Returns the name in {@code known} closest to {@code input}, compared with and without its package or module. */
    public static Optional<String> suggestWorker(String input, Collection<String> known) {
        Map<String, String> namesByAlias = new HashMap<>();
        known.forEach(name -> namesByAlias.putIfAbsent(name.replaceFirst(".*[.:$]", ""), name));
        known.forEach(name -> namesByAlias.put(name, name));
        return TextUtils.findClosestMatch(input, namesByAlias.keySet(), Report.MAX_NAME_LENGTH)
                .map(namesByAlias::get);
    }
}
