package dev.sluice.control.model;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.core.FlagName;
import dev.sluice.core.wire.Report;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and validates flag and worker names from user input. */
public final class FlagNameParser {
    /** The maximum length of a worker name in a process's report. */
    private static final int MAX_LENGTH = Report.MAX_NAME_LENGTH;

    private static final Pattern INVALID_CHARACTER = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_.:$/#@+= -]");

    private FlagNameParser() {}

    public static FlagName parseFlagName(String input) {
        FlagName name = FlagName.of(input.strip());
        if (name.controlsJobs() && name.subject().isBlank()) {
            throw RequestRejectedException.invalid(
                    "The flag names no worker. Example: " + name.kind().getPrefix() + "MailJob.");
        }
        return new FlagName(
                name.kind(),
                validateName(name.controlsJobs() ? "The worker's name" : "The flag's name", name.subject()));
    }

    /** Returns the worker name in {@code input}, which may also be the name of one of the worker's flags. */
    public static String parseWorkerName(String input) {
        return validateName("The worker's name", FlagName.of(input.strip()).subject());
    }

    /** Returns {@code input} with the Sidekiq alias of a job flag prefix replaced by the canonical prefix. */
    public static String normalizeSearchText(String input) {
        return TextUtils.requireSingleLine("The text to match", input, 2 * MAX_LENGTH)
                .replaceFirst("(?i)^(run|drop)_sidekiq(_j(o(bs?)?)?|_)?$", "$1_jobs")
                .replaceFirst("(?i)^(run_|drop_|_)?sidekiq_jobs", "$1jobs");
    }

    private static String validateName(String fieldName, String input) {
        Matcher invalidCharacter = INVALID_CHARACTER.matcher(input.strip());
        if (invalidCharacter.find()) {
            throw RequestRejectedException.invalid(
                    "%s cannot contain %s (U+%04X). A name is letters, digits and _ . : $ / # @ + = -, such as Example::SlowWorker, with no wildcards."
                            .formatted(
                                    fieldName,
                                    TextUtils.quote(invalidCharacter.group()),
                                    invalidCharacter.group().codePointAt(0)));
        }
        return TextUtils.requireSingleLine(fieldName, input, MAX_LENGTH);
    }
}
