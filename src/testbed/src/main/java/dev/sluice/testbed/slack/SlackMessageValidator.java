package dev.sluice.testbed.slack;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** Checks a message against Slack's size and structure limits. */
final class SlackMessageValidator {
    /**
     * The maximum total character count of a message's blocks. Slack documents no such limit, but has been observed to
     * reject messages near this size.
     */
    private static final int MAX_BLOCK_CHARACTERS = 13_000;

    private final List<String> violations = new ArrayList<>();
    private int blockCharacters;

    private SlackMessageValidator() {}

    static List<String> findViolations(JsonObject message) {
        SlackMessageValidator validator = new SlackMessageValidator();
        validator.checkMessage(message);
        return validator.violations;
    }

    private void checkMessage(JsonObject message) {
        checkRange(
                "characters in the message's text",
                getString(message, "text").strip().length(),
                1,
                40_000);
        List<JsonObject> blocks = getObjects(message, "blocks");
        checkRange("blocks", blocks.size(), 0, 50);
        blocks.forEach(this::checkBlock);
        checkRange("characters in all blocks", blockCharacters, 0, MAX_BLOCK_CHARACTERS);
    }

    private void checkBlock(JsonObject block) {
        checkRange("characters in a block_id", getString(block, "block_id").length(), 0, 255);
        List<JsonObject> elements = getObjects(block, "elements");
        switch (getString(block, "type")) {
            case "section" -> checkSection(block);
            case "header" -> checkText("a header", block.get("text"), 150);
            case "context" -> {
                checkRange("elements in a context", elements.size(), 1, 10);
                elements.forEach(element -> checkText("a context", element, 3000));
            }
            case "actions" -> {
                checkRange("elements in an actions block", elements.size(), 1, 25);
                elements.forEach(this::checkButton);
            }
            case "divider" -> {}
            default -> violations.add("a block of an unknown type: " + block);
        }
    }

    private void checkSection(JsonObject section) {
        List<JsonObject> fields = getObjects(section, "fields");
        checkRange("fields in a section", fields.size(), 0, 10);
        fields.forEach(field -> checkText("a field", field, 2000));
        if (section.has("text") || fields.isEmpty()) {
            checkText("a section", section.get("text"), 3000);
        }
        if (section.get("accessory") instanceof JsonObject button) {
            checkButton(button);
        }
    }

    private void checkButton(JsonObject button) {
        checkText("a button's label", button.get("text"), 75);
        checkRange("characters in a button's value", getString(button, "value").length(), 0, 2000);
        checkRange("characters in an action_id", getString(button, "action_id").length(), 0, 255);
    }

    private void checkText(String location, JsonElement element, int max) {
        int length =
                element instanceof JsonObject text ? getString(text, "text").length() : 0;
        blockCharacters += length;
        checkRange("characters in " + location, length, 1, max);
    }

    private void checkRange(String description, int count, int min, int max) {
        if (count < min || count > max) {
            violations.add(count + " " + description + ", where Slack allows " + min + " to " + max);
        }
    }

    static String getString(JsonObject object, String field) {
        return object.has(field) && object.get(field).isJsonPrimitive()
                ? object.get(field).getAsString()
                : "";
    }

    static List<JsonObject> getObjects(JsonObject object, String field) {
        return object.has(field) && object.get(field).isJsonArray()
                ? object.getAsJsonArray(field).asList().stream()
                        .map(JsonElement::getAsJsonObject)
                        .toList()
                : List.of();
    }
}
