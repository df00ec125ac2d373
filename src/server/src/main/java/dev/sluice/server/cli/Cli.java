package dev.sluice.server.cli;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs one command. The server parses the command, so an older CLI works with a newer server. */
public final class Cli {
    private Cli() {}

    /** Sends {@code arguments} as a command, prints the reply or the error message, and returns the exit code. */
    public static int runCommand(List<String> arguments, Map<String, String> environment) {
        List<String> commandArguments = new ArrayList<>(arguments);
        boolean json = commandArguments.removeAll(List.of("--json"));
        try {
            JsonObject reply = CommandClient.sendCommand(
                    ServerEndpoint.from(environment),
                    commandArguments.isEmpty() ? "help" : CommandLineFormatter.formatArguments(commandArguments),
                    line -> System.err.println(escapeControlCharacters(line)));
            System.out.println(
                    json
                            ? new GsonBuilder()
                                    .setPrettyPrinting()
                                    .serializeNulls()
                                    .disableHtmlEscaping()
                                    .create()
                                    .toJson(reply.get("data"))
                            : escapeControlCharacters(reply.get("text").getAsString()));
            return 0;
        } catch (CliException e) {
            System.err.println(escapeControlCharacters(String.valueOf(e.getMessage())));
            return 1;
        }
    }

    /**
     * Replaces control characters: a reply may quote other users' input, which must not inject terminal escape
     * sequences.
     */
    private static String escapeControlCharacters(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }
}
