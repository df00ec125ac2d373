package dev.sluice.core;

import java.util.List;

/** The function of a flag, determined by the prefix of its name. */
public enum FlagKind {
    RUN("run_jobs_", "run_sidekiq_jobs_"),
    DROP("drop_jobs_", "drop_sidekiq_jobs_"),
    PLAIN("", "");

    private static final FlagKind[] ALL = values();

    private final String prefix;
    private final String alias;

    FlagKind(String prefix, String alias) {
        this.prefix = prefix;
        this.alias = alias;
    }

    /** Returns the kind whose prefix or alias starts {@code name}, ignoring case. Does not allocate. */
    static FlagKind of(String name) {
        for (FlagKind kind : ALL) {
            if (hasPrefix(name, kind.prefix) || hasPrefix(name, kind.alias)) {
                return kind;
            }
        }
        throw new AssertionError("the empty prefix of PLAIN matches every name");
    }

    /** Returns {@code name} without this kind's prefix or alias. */
    String removePrefix(String name) {
        return name.substring((hasPrefix(name, prefix) ? prefix : alias).length());
    }

    private static boolean hasPrefix(String name, String prefix) {
        return name.startsWith(prefix) || name.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    /** Returns the canonical prefix, under which a flag of this kind is stored and hashed. */
    public String getPrefix() {
        return prefix;
    }

    /** Returns the canonical prefix and its alias. */
    public List<String> listPrefixes() {
        return List.of(prefix, alias);
    }

    /** Returns the value of an absent flag of this kind. */
    public FlagValue getDefaultValue() {
        return FlagValue.of(this == RUN);
    }
}
