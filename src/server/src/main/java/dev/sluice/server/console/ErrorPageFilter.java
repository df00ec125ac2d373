package dev.sluice.server.console;

import dev.sluice.server.http.Problem;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Annotation;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Renders an error for a signed-in browser: in the dialog for an htmx request, and otherwise as a page. */
public class ErrorPageFilter {
    private final PageContextFactory contextFactory;

    ErrorPageFilter(PageContextFactory contextFactory) {
        this.contextFactory = contextFactory;
    }

    @ServerResponseFilter
    public void renderError(RoutingContext routingContext, ContainerResponseContext response) {
        if (!(response.getEntity() instanceof Problem problem)) {
            return;
        }
        SessionAuthenticationMechanism.findSession(routingContext).ifPresent(session -> {
            PageContext context = contextFactory.createErrorContext(
                    session, routingContext.queryParams().get("env"));
            String html = ConsoleSecurityFilter.isHtmxRequest(routingContext.request())
                    ? ConsoleTemplates.dialog(context, DialogView.fromProblem(problem))
                            .render()
                    : ConsoleTemplates.problem(context, problem).render();
            response.setEntity(html, new Annotation[0], MediaType.valueOf(ConsoleTemplates.HTML));
        });
    }
}
