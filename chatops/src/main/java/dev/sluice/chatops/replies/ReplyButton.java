package dev.sluice.chatops.replies;

/**
 * A command shown as a button below a reply. It runs with the permissions of the user who clicks.
 *
 * @param singleUse whether the transport must run the command at most once, because it is not idempotent
 */
public record ReplyButton(String label, String command, boolean singleUse) {
    /** The maximum length of {@code label}. Slack rejects the whole message if a label is longer. */
    public static final int MAX_LABEL_LENGTH = 75;

    static ReplyButton forUndo(long changeId) {
        return new ReplyButton("Undo", "undo " + changeId, false);
    }

    public static ReplyButton forConfirmation(String command) {
        return new ReplyButton("Confirm", command, true);
    }
}
