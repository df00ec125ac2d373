package dev.sluice.acceptance.compatibility;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The field names and types of JSON documents, with one line for each object path: {@code $.items[] name:string
 * size:number}. The elements of an array are merged, and {@code null} is listed only for a field with no other type.
 */
final class JsonShape {
    /**
     * The fields whose string values are constants that clients and stored rows depend on. The shape lists their values
     * instead of their type, with each number replaced by N.
     */
    private static final Set<String> ENUM_FIELDS =
            Set.of("action", "door", "errorCode", "kind", "place", "role", "state", "verb");

    private final Map<String, Map<String, SortedSet<String>>> typesByPath = new TreeMap<>();

    private JsonShape() {}

    static List<String> describe(List<JsonElement> documents) {
        JsonShape shape = new JsonShape();
        documents.forEach(document -> shape.addValue("$", "", document));
        return shape.typesByPath.entrySet().stream()
                .map(path -> path.getKey() + formatFields(path.getValue()))
                .toList();
    }

    /** Records the objects within {@code value}, and returns its types. */
    private List<String> addValue(String path, String fieldName, JsonElement value) {
        return switch (value) {
            case JsonObject object -> {
                var fields = typesByPath.computeIfAbsent(path, _ -> new TreeMap<>());
                object.asMap()
                        .forEach((name, child) -> fields.computeIfAbsent(name, _ -> new TreeSet<>())
                                .addAll(addValue(path + "." + name, name, child)));
                yield List.of("object");
            }
            case JsonArray array ->
                array.isEmpty()
                        ? List.of("[]")
                        : array.asList().stream()
                                .flatMap(element -> addValue(path + "[]", "", element).stream())
                                .map(type -> "[" + type + "]")
                                .toList();
            case JsonPrimitive text
            when text.isString() ->
                List.of(ENUM_FIELDS.contains(fieldName) ? text.toString().replaceAll("\\d+", "N") : "string");
            case JsonPrimitive primitive -> List.of(primitive.isNumber() ? "number" : "boolean");
            default -> List.of(JsonNull.INSTANCE.toString());
        };
    }

    private static String formatFields(Map<String, SortedSet<String>> fields) {
        return fields.entrySet().stream()
                .map(field -> " " + field.getKey() + ":" + formatTypes(field.getValue()))
                .collect(joining());
    }

    private static String formatTypes(SortedSet<String> types) {
        List<String> populatedTypes = types.stream()
                .filter(type -> !type.equals("null") && !type.equals("[]"))
                .toList();
        return String.join("|", populatedTypes.isEmpty() ? types : populatedTypes);
    }
}
