package dev.sluice.chatops.replies;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A command's response as plain text, which must not be interpreted as markup, and as structured data.
 *
 * @param items the lines between header and footer, which a transport with a size limit may truncate
 * @param broadcast whether the reply reports a change and is therefore visible to the whole channel
 */
public record Reply(
        List<String> header,
        List<String> items,
        List<String> footer,
        List<ReplyButton> buttons,
        Object data,
        boolean broadcast) {

    /** Returns a reply that has {@code text} and no data. */
    public static Reply ofText(String text) {
        return of(Map.of(), text.lines().toList());
    }

    public static Reply of(Object data, String... header) {
        return of(data, List.of(header));
    }

    public static Reply of(Object data, List<String> header) {
        return new Reply(header, List.of(), List.of(), List.of(), data, false);
    }

    public Reply withItems(List<String> list) {
        return new Reply(header, list, footer, buttons, data, broadcast);
    }

    /** Returns a copy with {@code line} appended to the footer, unless it is blank. */
    public Reply withFooter(String line) {
        return line.isBlank()
                ? this
                : new Reply(header, items, appendElement(footer, line.strip()), buttons, data, broadcast);
    }

    public Reply withButton(ReplyButton button) {
        return new Reply(header, items, footer, appendElement(buttons, button), data, broadcast);
    }

    public Reply asBroadcast() {
        return new Reply(header, items, footer, buttons, data, true);
    }

    public String toText() {
        return Stream.of(header, items, footer).flatMap(List::stream).collect(Collectors.joining("\n"));
    }

    private static <T> List<T> appendElement(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
