package dev.sluice.server.console;

import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.tokens.Session;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Creates the {@link PageContext} of a request from its session and its {@code env} parameter. */
@Singleton
class PageContextFactory {
    private final EnvironmentRegistry environments;
    private final Clock clock;

    PageContextFactory(EnvironmentRegistry environments, Clock clock) {
        this.environments = environments;
        this.clock = clock;
    }

    PageContext createContext(Session session, @Nullable String env) {
        return new PageContext(
                session,
                environments.authorizeEnvironment(session.caller(), Permission.READ, env),
                environments.getNames().stream()
                        .filter(session.caller()::canAccess)
                        .toList(),
                clock.instant());
    }

    /**
     * Creates the context of an error page. Uses the caller's default environment if the requested one is not
     * accessible.
     */
    PageContext createErrorContext(Session session, @Nullable String env) {
        try {
            return createContext(session, env);
        } catch (RequestRejectedException _) {
            return createContext(session, null);
        }
    }
}
