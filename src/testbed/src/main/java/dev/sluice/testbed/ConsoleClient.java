package dev.sluice.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A signed-in console session over plain HTTP, with the cookie and headers that a browser sends. */
public record ConsoleClient(ApiClient api, String cookie, String csrfToken) {
    /** One path for each console page, relative to {@code /console}. */
    public static final List<String> PAGE_PATHS = List.of(
            "",
            "/queues",
            "/queue?name=default",
            "/workers",
            "/worker?name=demo.ReportJob",
            "/dead",
            "/fleet",
            "/audit");

    public static ConsoleClient signIn(URI serverUrl, String token) {
        ApiClient anonymous = new ApiClient(serverUrl, Map.of());
        String cookie = postForm(anonymous, "/console/sign-in", "token", token)
                .getHeader("Set-Cookie")
                .replaceFirst(";.*", "");
        ApiClient api = anonymous.withHeader("Cookie", cookie);
        return new ConsoleClient(
                api,
                cookie,
                findFirstGroup(
                        "data-csrf=\"([^\"]+)\"",
                        api.get("/console").requireSuccess().body()));
    }

    /** Returns group 1 of the first match of {@code regex} in {@code text}, and fails if there is no match. */
    public static String findFirstGroup(String regex, String text) {
        Matcher matcher = Pattern.compile(regex).matcher(text);
        if (!matcher.find()) {
            throw new AssertionError("No match of " + regex + " in " + text);
        }
        return matcher.group(1);
    }

    /** Returns a client that sends the same session to another replica. */
    public ConsoleClient withServer(URI replicaUrl) {
        return new ConsoleClient(new ApiClient(replicaUrl, Map.of("Cookie", cookie)), cookie, csrfToken);
    }

    public boolean isSignedIn() {
        return api.get("/console").status() == 200;
    }

    /** Returns the HTML at {@code /console + path}, and fails unless the status is 2xx. */
    public String getPage(String path) {
        return api.get("/console" + path).requireSuccess().body();
    }

    /** Submits a form as htmx does. {@code fields} alternates names and values. */
    public ApiResponse postAction(String action, String... fields) {
        return postForm(
                api.withHeader("X-CSRF-Token", csrfToken).withHeader("HX-Request", "true"),
                "/console/" + action,
                fields);
    }

    /** Submits the confirmation form in the {@code preview} dialog. */
    public ApiResponse confirmPreview(ApiResponse preview) {
        String dialog = preview.requireSuccess().body();
        return postAction(
                findFirstGroup("hx-post=\"/console/(confirm[^\"]*)\"", dialog),
                "id",
                findFirstGroup("name=\"id\" value=\"([^\"]+)\"", dialog));
    }

    private static ApiResponse postForm(ApiClient api, String path, String... fields) {
        String body = IntStream.range(0, fields.length / 2)
                .mapToObj(i -> fields[2 * i] + "=" + URLEncoder.encode(fields[2 * i + 1], UTF_8))
                .collect(Collectors.joining("&"));
        return api.withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post(path, body);
    }
}
