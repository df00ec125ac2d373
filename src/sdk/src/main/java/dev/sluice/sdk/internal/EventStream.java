package dev.sluice.sdk.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Reads server-sent events. */
final class EventStream implements Closeable {
    record ServerSentEvent(String name, String data) {}

    private final BufferedReader reader;

    EventStream(InputStream body) {
        reader = new BufferedReader(new InputStreamReader(body, UTF_8));
    }

    /** Blocks until the next complete event. An event that the end of the stream truncates is discarded. */
    ServerSentEvent readEvent() throws IOException {
        String name = "";
        List<String> data = new ArrayList<>();
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            if (line.startsWith("event:")) {
                name = parseFieldValue(line);
            } else if (line.startsWith("data:")) {
                data.add(parseFieldValue(line));
            } else if (line.isEmpty()) {
                if (!data.isEmpty()) {
                    return new ServerSentEvent(name, String.join("\n", data));
                }
                name = "";
            }
        }
        throw new EOFException("the server ended the stream");
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private static String parseFieldValue(String line) {
        int start = line.indexOf(':') + 1;
        return line.substring(line.startsWith(" ", start) ? start + 1 : start);
    }
}
