package dev.sluice.testbed.slack;

import static dev.sluice.testbed.Polling.await;

import java.util.List;

/** A command or a click that the server has acknowledged. */
public final class SlackExchange {
    private final String acknowledgement;
    private final ResponseUrlHandler responseUrlHandler;
    private final String responsePath;

    SlackExchange(String acknowledgement, ResponseUrlHandler responseUrlHandler, String responsePath) {
        this.acknowledgement = acknowledgement;
        this.responseUrlHandler = responseUrlHandler;
        this.responsePath = responsePath;
    }

    /** Returns whether the reply is sent to the {@code response_url} instead of in the acknowledgement. */
    public boolean isDeferred() {
        return acknowledgement.isBlank()
                || SlackMessage.parse(acknowledgement).getText().startsWith("Still working");
    }

    /** Returns the messages posted so far to the {@code response_url}. */
    public List<SlackMessage> getFollowUps() {
        return responseUrlHandler.getMessages(responsePath);
    }

    public SlackMessage awaitReply() {
        return isDeferred()
                ? await("the reply is posted")
                        .until(this::findReplies, messages -> !messages.isEmpty())
                        .getFirst()
                : SlackMessage.parse(acknowledgement);
    }

    private List<SlackMessage> findReplies() {
        return getFollowUps().stream()
                .filter(message -> !message.getText().matches("\\w+: .* of .*…"))
                .toList();
    }
}
