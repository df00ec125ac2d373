package dev.sluice.server.api;

import dev.sluice.control.common.Page;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The query parameters of a paged list. */
public record PageParameters(
        @RestQuery @Nullable String cursor,
        @RestQuery @Nullable String limit) {
    Page.Request toPageRequest() {
        return Page.Request.parse(cursor, limit);
    }
}
