package dev.sluice.control.alerts;

import dev.sluice.control.common.TextUtils;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The diagnosis of a firing alert, with a suggested command.
 *
 * @param command a command without a prefix or {@code --env}; the alert appends its own environment
 */
public record AlertExplanation(List<String> lines, @Nullable String command) {
    public AlertExplanation {
        lines = lines.stream().map(TextUtils::replaceUnprintable).toList();
    }
}
