package dev.sluice.server.api;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.CheckOverride;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.server.security.CallerPrincipal;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an HTTP request that all changes share: the caller, {@code ?env=} and If-Match. Quarkus can inject only
 * interface types into a record, so this record has {@code identity} instead of a {@code Caller}.
 */
public record ChangeParameters(
        @Context SecurityIdentity identity,
        @RestQuery @Nullable String env,
        @Context HttpHeaders headers) {
    private static final Pattern ETAG = Pattern.compile("(?:W/)?\"?(\\d{1,18})\"?");

    /**
     * Builds the change request.
     *
     * @param ignore the comma-separated names of the checks to override
     */
    ChangeRequest toChangeRequest(@Nullable String reason, @Nullable String expiresIn, @Nullable String ignore) {
        return new ChangeRequest(
                identity.getPrincipal(CallerPrincipal.class).caller(),
                env,
                reason,
                expiresIn == null ? null : DurationFormat.parseTimer(expiresIn),
                Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(requireNonNullElse(ignore, ""))
                        .map(ChangeParameters::parseCheckOverride)
                        .collect(Collectors.toSet()),
                parseIfMatch(headers.getRequestHeaders().getFirst(HttpHeaders.IF_MATCH)));
    }

    /** Returns the ETag of a control, which is the id of its latest change. */
    static String formatEtag(long changeId) {
        return "\"" + changeId + "\"";
    }

    private static @Nullable Long parseIfMatch(@Nullable String ifMatch) {
        if (ifMatch == null) {
            return null;
        }
        if (ifMatch.strip().equals("*")) {
            return ChangeRequest.ANY_CHANGE;
        }
        Matcher etag = ETAG.matcher(ifMatch.strip());
        if (!etag.matches()) {
            throw new RequestRejectedException(
                    ErrorCode.PRECONDITION_FAILED,
                    "If-Match takes * or one ETag as a GET gave it, such as \"412\", not " + TextUtils.quote(ifMatch)
                            + ".");
        }
        return Long.valueOf(etag.group(1));
    }

    private static CheckOverride parseCheckOverride(String check) {
        return Stream.of(CheckOverride.values())
                .filter(override -> override.getCheckName().equalsIgnoreCase(check))
                .findAny()
                .orElseThrow(() -> RequestRejectedException.invalid(
                        "The checks that can be ignored are production and consistency, not " + TextUtils.quote(check)
                                + "."));
    }
}
