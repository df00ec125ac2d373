package dev.sluice.server.console;

import dev.sluice.server.http.Problem;
import java.util.List;

/**
 * The content of the dialog: a command's reply, a preview or an error.
 *
 * @param command the command that ran or is previewed; empty for an error
 */
public record DialogView(
        DialogType type, String title, List<String> lines, String command, List<DialogButton> buttons) {

    /** The type of a dialog, which is also its CSS class. */
    public enum DialogType {
        DONE,
        CONFIRMATION,
        PLAIN,
        ERROR
    }

    /** A button that posts one form field to a console action. */
    public record DialogButton(String label, String action, String field, String value) {}

    public boolean needsConfirmation() {
        return type == DialogType.CONFIRMATION;
    }

    static DialogView fromProblem(Problem problem) {
        // After a 5xx error, the operation may have been interrupted or its commit may be unconfirmed.
        String title = problem.status() < 500 ? "Nothing was done" : "The request failed";
        return new DialogView(DialogType.ERROR, title, problem.detail().lines().toList(), "", List.of());
    }
}
