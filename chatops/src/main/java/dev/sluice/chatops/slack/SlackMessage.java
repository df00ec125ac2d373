package dev.sluice.chatops.slack;

import com.google.gson.Gson;
import com.slack.api.model.block.ActionsBlock;
import com.slack.api.model.block.LayoutBlock;
import com.slack.api.model.block.SectionBlock;
import com.slack.api.model.block.composition.MarkdownTextObject;
import com.slack.api.model.block.composition.PlainTextObject;
import com.slack.api.model.block.element.BlockElement;
import com.slack.api.model.block.element.ButtonElement;
import com.slack.api.util.json.GsonFactory;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.chatops.replies.ReplyButton;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A reply as a Slack message, within Slack's size limits. Blocks contain plain text and {@code text} has markup
 * disabled, so names keep their colons and underscores and a reason cannot mention a user.
 */
final class SlackMessage {
    /** The action id prefix of a button whose value is a command. */
    static final String RUN_PREFIX = "run-";

    /** The action id prefix of a button whose value is the id of a pending command. */
    static final String CONFIRM_PREFIX = "confirm-";

    private static final Gson GSON = GsonFactory.createSnakeCase();
    private static final int SECTION_LIMIT = 3_000;

    /**
     * The maximum message length in characters. Slack has rejected messages at an undocumented limit of about 13,000
     * characters.
     */
    private static final int TOTAL_LIMIT = 8_000;

    private static final int TRUNCATION_NOTICE_LENGTH = 80;

    private final boolean broadcast;
    private final List<LayoutBlock> blocks = new ArrayList<>();
    private String text;

    /**
     * Renders {@code reply}. {@code storeCommand} stores the command of a single-use button and returns its id. Each
     * action id ends with {@code slashCommand}, because a click payload does not include it.
     */
    SlackMessage(Reply reply, String slashCommand, UnaryOperator<String> storeCommand) {
        List<String> lines = truncateLines(reply);
        broadcast = reply.broadcast();
        text = String.join("\n", lines);
        StringBuilder section = new StringBuilder();
        for (String line : lines) {
            if (section.length() + line.length() >= SECTION_LIMIT) {
                addSection(section);
                section.setLength(0);
            }
            section.append(section.isEmpty() ? "" : "\n").append(line);
        }
        addSection(section);
        List<BlockElement> buttons = new ArrayList<>();
        for (ReplyButton button : reply.buttons()) {
            buttons.add(ButtonElement.builder()
                    .text(new PlainTextObject(button.label(), false))
                    .actionId((button.singleUse() ? CONFIRM_PREFIX : RUN_PREFIX) + buttons.size() + slashCommand)
                    .value(button.singleUse() ? storeCommand.apply(button.command()) : button.command())
                    .style(button.singleUse() ? "danger" : null)
                    .build());
        }
        if (!buttons.isEmpty()) {
            blocks.add(ActionsBlock.builder().elements(buttons).build());
        }
    }

    static Optional<String> parseSlashCommand(String actionId) {
        int slash = actionId.indexOf('/');
        return slash < 0 ? Optional.empty() : Optional.of(actionId.substring(slash));
    }

    /** Prepends a mention of {@code actor}, if it is a Slack user. */
    SlackMessage withMention(@Nullable Actor actor) {
        Optional.ofNullable(actor).flatMap(Actor::findSlackUserId).ifPresent(user -> {
            String mention = "<@" + SlackTextCodec.escapeText(user) + ">";
            text = mention + " " + text;
            blocks.add(
                    0,
                    SectionBlock.builder()
                            .text(new MarkdownTextObject(mention, true))
                            .build());
        });
        return this;
    }

    /** Returns the JSON response to a command or a click. It does not replace the message that contains the button. */
    String toResponseJson() {
        return toJson(Map.of("response_type", broadcast ? "in_channel" : "ephemeral", "replace_original", false));
    }

    /** Returns the JSON body for {@code chat.postMessage}. */
    String toPostJson(String channel) {
        return toJson(Map.of("channel", channel, "unfurl_links", false, "unfurl_media", false));
    }

    private String toJson(Map<String, Object> envelope) {
        Map<String, Object> message = new TreeMap<>(envelope);
        message.putAll(Map.of("text", text, "mrkdwn", false, "blocks", blocks));
        return GSON.toJson(message);
    }

    private void addSection(CharSequence section) {
        blocks.add(SectionBlock.builder()
                .text(new PlainTextObject(section.toString(), false))
                .build());
    }

    /**
     * Returns the escaped lines that fit in {@code TOTAL_LIMIT}. The footer, with the undo command, is always included.
     */
    private static List<String> truncateLines(Reply reply) {
        List<String> footer =
                reply.footer().stream().map(SlackMessage::escapeLine).toList();
        int remainingLength = TOTAL_LIMIT
                - TRUNCATION_NOTICE_LENGTH
                - footer.stream().mapToInt(line -> line.length() + 1).sum();
        List<String> body =
                Stream.concat(reply.header().stream(), reply.items().stream()).toList();
        List<String> lines = new ArrayList<>();
        for (String next : body) {
            String line = escapeLine(next);
            remainingLength -= line.length() + 1;
            if (remainingLength < 0) {
                lines.add("… and " + NumberFormats.formatInteger(body.size() - lines.size())
                        + " more left out. The CLI and the API show all.");
                break;
            }
            lines.add(line);
        }
        lines.addAll(footer);
        return lines;
    }

    private static String escapeLine(String text) {
        String escaped = SlackTextCodec.escapeText(text);
        // Truncation must not leave a partial HTML entity.
        return escaped.length() < SECTION_LIMIT
                ? escaped
                : TextUtils.truncate(escaped, SECTION_LIMIT - 1).replaceFirst("&\\w*…$", "…");
    }
}
