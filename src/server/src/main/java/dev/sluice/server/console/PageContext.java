package dev.sluice.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.tokens.Session;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;

/**
 * The context of one request from a signed-in user.
 *
 * @param environments the environments that the user's token can access
 */
public record PageContext(Session session, String environment, List<String> environments, Instant now) {

    public Caller getCaller() {
        return session.caller();
    }

    public boolean canChange() {
        return getCaller().role().hasPermission(Permission.CHANGE);
    }

    /** Returns the URL of {@code page} in the current environment. An empty {@code page} is the overview. */
    public String getPageUrl(String page) {
        return getUrlInEnvironment(environment, page);
    }

    /** Returns the URL of the detail page of the queue or worker {@code name}. */
    public String getDetailUrl(String page, String name) {
        return getPageUrl(page) + "&name=" + URLEncoder.encode(name, UTF_8);
    }

    public String getUrlInEnvironment(String targetEnvironment, String page) {
        return ConsoleSecurityFilter.ROOT + (page.isEmpty() ? "" : "/" + page) + "?env=" + targetEnvironment;
    }
}
