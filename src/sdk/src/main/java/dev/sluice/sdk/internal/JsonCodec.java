package dev.sluice.sdk.internal;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;

/** Reads and writes the wire records. Unknown fields are ignored, so that a newer server can add some. */
final class JsonCodec {
    private static final Gson GSON = new Gson();

    private JsonCodec() {}

    static String toJson(Object value) {
        return GSON.toJson(value);
    }

    /**
     * Parses an object that must contain {@code requiredField}. Gson sets a missing field to null, so without this
     * check any JSON from a proxy would be accepted as a response.
     */
    static <T> T fromJson(String text, Class<T> type, String requiredField) throws IOException {
        try {
            JsonElement tree = JsonParser.parseString(text);
            if (tree.getAsJsonObject().getAsJsonPrimitive(requiredField) == null) {
                throw new IOException("no " + requiredField + " in what should be a " + type.getSimpleName());
            }
            return GSON.fromJson(tree, type);
        } catch (RuntimeException e) {
            throw new IOException("malformed " + type.getSimpleName(), e);
        }
    }
}
