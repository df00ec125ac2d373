package dev.sluice.core;

import java.util.List;

/**
 * A parsed flag name. {@link #toString} returns the canonical form, which is the one that is stored.
 *
 * @param subject the worker of a job flag, or the whole name of a plain flag
 */
public record FlagName(FlagKind kind, String subject) {

    /** Parses {@code name}. The prefix is case-insensitive; the worker name is case-sensitive. */
    public static FlagName of(String name) {
        FlagKind kind = FlagKind.of(name);
        return new FlagName(kind, kind.removePrefix(name));
    }

    public boolean controlsJobs() {
        return kind != FlagKind.PLAIN;
    }

    /** Returns the canonical name, followed by its aliases. */
    public List<String> listAliases() {
        return kind.listPrefixes().stream()
                .distinct()
                .map(prefix -> prefix + subject)
                .toList();
    }

    @Override
    public String toString() {
        return kind.getPrefix() + subject;
    }
}
