package dev.sluice.control.diagnosis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of one finding or hold.
 *
 * @param claim a clause such as "MailJob jobs have become slower"
 * @param evidence sentences with the supporting measurements
 * @param advice the recommended action, in one sentence
 * @param command the suggested command, without {@code --env}
 */
record DiagnosisText(
        String claim,
        List<String> evidence,
        @Nullable String advice,
        @Nullable String command) {

    static DiagnosisText of(String claim, String... evidence) {
        return new DiagnosisText(claim, List.of(evidence), null, null);
    }

    DiagnosisText withAdvice(String newAdvice, @Nullable String newCommand) {
        return new DiagnosisText(claim, evidence, newAdvice, newCommand);
    }
}
