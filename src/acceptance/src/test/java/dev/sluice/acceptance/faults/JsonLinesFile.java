package dev.sluice.acceptance.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.gson.Gson;
import dev.sluice.testbed.Unchecked;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Records of one type in a JSON Lines file, which survive a killed process. */
final class JsonLinesFile<T> {
    static final Gson GSON = new Gson();

    private final Path file;
    private final Class<T> type;
    private final List<T> records = new ArrayList<>();
    private long bytesRead;

    JsonLinesFile(Path file, Class<T> type) {
        this.file = file;
        this.type = type;
    }

    void add(T record) {
        Unchecked.run(() -> Files.writeString(
                file, GSON.toJson(record) + "\n", US_ASCII, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
    }

    /** Returns all records, except for a line that is still being written. */
    List<T> read() {
        String unread = Files.exists(file) ? readNewText() : "";
        String lines = unread.substring(0, unread.lastIndexOf('\n') + 1);
        bytesRead += lines.length();
        lines.lines().forEach(line -> records.add(GSON.fromJson(line, type)));
        return List.copyOf(records);
    }

    private String readNewText() {
        return Unchecked.get(() -> {
            try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(bytesRead);
                return new String(in.readAllBytes(), US_ASCII);
            }
        });
    }
}
