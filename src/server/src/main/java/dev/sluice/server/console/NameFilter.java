package dev.sluice.server.console;

import dev.sluice.control.common.TextUtils;
import dev.sluice.core.wire.Report;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A case-insensitive substring filter from a list's search field. */
record NameFilter(String text) {

    static NameFilter of(@Nullable String input) {
        return new NameFilter(
                input == null ? "" : TextUtils.requireSingleLine("The text to find", input, Report.MAX_NAME_LENGTH));
    }

    boolean matchesName(String name) {
        return name.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
    }
}
