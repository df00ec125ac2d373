package dev.sluice.control.controls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.ExpiringValue;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.model.RouteState;
import dev.sluice.control.queues.QueueStoreProvider;
import dev.sluice.core.flow.Route;
import dev.sluice.core.flow.RouteSelector;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sets, deletes and lists routes. */
@Singleton
public class RouteService {
    /** Control names are indexed, and a PostgreSQL index entry is limited to 2,704 bytes. */
    private static final int MAX_SELECTOR_BYTES = 2_500;

    private final FlowControlEditor editor;
    private final FlowControlAdvisor advisor;

    RouteService(FlowControlEditor editor, FlowControlAdvisor advisor) {
        this.editor = editor;
        this.advisor = advisor;
    }

    /** Creates a route in the last position, or updates an existing route and keeps its position. */
    public ChangeResult setRoute(ChangeRequest request, String selectorInput, String queueInput) {
        RouteState absent = createAbsentState(selectorInput);
        if (absent.selector().getBytes(UTF_8).length > MAX_SELECTOR_BYTES) {
            throw RequestRejectedException.invalid("A selector has at most "
                    + NumberFormats.formatCount(MAX_SELECTOR_BYTES, "byte") + " in UTF-8. Split it into two routes.");
        }
        String queue = QueueStoreProvider.parseQueueName(queueInput);
        ChangeResult result = editor.updateValue(
                request,
                "route set",
                absent,
                (current, now) -> new RouteState.RouteTarget(
                        queue, current == null ? ChronoUnit.MICROS.between(Instant.EPOCH, now) : current.position()));
        return result.withWarnings(advisor.checkRoute(result.environment(), new Route(absent.selector(), queue)));
    }

    public ChangeResult deleteRoute(ChangeRequest request, String selectorInput) {
        ChangeResult result =
                editor.updateValue(request, "route delete", createAbsentState(selectorInput), (_, _) -> null);
        return result.withWarnings(advisor.checkMissingControl(result, RouteState.class));
    }

    /** Returns a page of routes in evaluation order. */
    public FlowControlEditor.FlowControlPage<RouteState.RouteTarget> listRoutes(
            Caller caller, @Nullable String env, Page.Request page) {
        return editor.listControls(
                caller,
                env,
                ControlKind.ROUTE,
                page,
                route -> (route.value() == null
                                ? "lifted"
                                : String.valueOf(route.value().position())) + " " + route.name());
    }

    /** Returns the key of the route for {@code input}, or empty if it is not a valid selector. */
    public static Optional<ControlKey> parseKey(String input) {
        try {
            return Optional.of(createAbsentState(input).toControlKey());
        } catch (RequestRejectedException _) {
            return Optional.empty();
        }
    }

    /** Returns the canonical form of the selector in {@code input}. */
    private static String normalizeSelector(String input) {
        try {
            return RouteSelector.parse(TextUtils.replaceUnprintable(input), JobScope::parseAttribute)
                    .toString();
        } catch (IllegalArgumentException e) {
            throw RequestRejectedException.invalid(
                    "%s is not a selector: %s.".formatted(TextUtils.quote(input), e.getMessage()));
        }
    }

    private static RouteState createAbsentState(String selectorInput) {
        return new RouteState(normalizeSelector(selectorInput), ExpiringValue.ofAbsent());
    }
}
