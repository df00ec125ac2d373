package dev.sluice.httptests.security;

import dev.sluice.testbed.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/**
 * A line of {@code authorization-matrix.txt}.
 *
 * @param access the access level, such as {@code viewer} or {@code session}
 * @param target a route's path, or a command's name
 * @param sample a request body, or a query if it starts with {@code ?}
 */
record AccessRule(String access, String method, String target, String sample) {
    static final List<String> ROLES = List.of("worker", "viewer", "operator", "admin");

    static Stream<AccessRule> loadAll() throws IOException {
        return Files.readAllLines(Checkout.resolve("src/http-tests/src/test/resources/authorization-matrix.txt"))
                .stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(AccessRule::parseLine);
    }

    private static AccessRule parseLine(String line) {
        String[] columns = line.split(" +", 3);
        String[] targetAndSample = (columns[2] + "  ").split(" {2}", 2);
        return new AccessRule(columns[0], columns[1], targetAndSample[0], targetAndSample[1].strip());
    }

    boolean isCommand() {
        return method.equals("COMMAND");
    }

    boolean isConsoleRoute() {
        return List.of("sign-in", "session", "form").contains(access);
    }

    boolean requiresToken() {
        return !access.equals("anyone") && !access.equals("slack");
    }

    boolean allowsRole(String role) {
        return switch (access) {
            case "anyone", "token" -> true;
            case "slack" -> false;
            case "worker", "viewer" -> List.of(access, "operator", "admin").contains(role);
            case "operator", "admin" -> List.of(access, "admin").contains(role);
            default -> throw new IllegalArgumentException("Unknown access level: " + access);
        };
    }

    /** Returns the path with its parameters substituted, followed by the sample's query and {@code extraQuery}. */
    String buildPath(String extraQuery) {
        String path = target.replace("{kind}", "commands")
                .replace("{extension}", "js")
                .replace("{selector}", "queue=1")
                .replaceAll("\\{\\w+}", "1");
        return path + (sample.startsWith("?") ? sample + extraQuery.replace('?', '&') : extraQuery);
    }

    String getBody() {
        return sample.startsWith("?") ? "" : sample;
    }

    @Override
    public String toString() {
        return method + " " + target;
    }
}
