package dev.sluice.testbed.slack;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import java.util.Optional;

/** A message that is within Slack's limits. */
public record SlackMessage(JsonObject json) {
    public SlackMessage {
        List<String> violations = SlackMessageValidator.findViolations(json);
        if (!violations.isEmpty()) {
            throw new AssertionError("Slack would reject this message: " + violations + "\n" + json);
        }
    }

    static SlackMessage parse(String body) {
        return new SlackMessage(JsonParser.parseString(body).getAsJsonObject());
    }

    /** Returns the text as it was sent, with its HTML entities. */
    public String getRawText() {
        return SlackMessageValidator.getString(json, "text");
    }

    /** Returns the text with its HTML entities decoded. */
    public String getText() {
        return getRawText().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    }

    public List<JsonObject> getBlocks() {
        return SlackMessageValidator.getObjects(json, "blocks");
    }

    /** Returns the button whose label starts with {@code label}. */
    public Optional<JsonObject> findButton(String label) {
        return getBlocks().stream()
                .flatMap(block -> SlackMessageValidator.getObjects(block, "elements").stream())
                .filter(element -> SlackMessageValidator.getString(element.getAsJsonObject("text"), "text")
                        .startsWith(label))
                .findAny();
    }

    /** Returns whether the message is visible to the whole channel, and not only to the sender of the command. */
    public boolean isInChannel() {
        return SlackMessageValidator.getString(json, "response_type").equals("in_channel");
    }
}
