package dev.sluice.chatops.slack;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import dev.sluice.control.outbox.OutboxRepository;
import dev.sluice.control.storage.StoredJson;
import jakarta.inject.Singleton;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one attempt to post a message to a channel or a {@code response_url}, and classifies the result. */
@Singleton
class SlackClient {
    private static final Duration TIMEOUT = OutboxRepository.LEASE.dividedBy(3);
    private static final long MAX_RETRY_AFTER_SECONDS = 3_600;
    private static final Pattern ERROR = Pattern.compile("\\w{1,60}");

    /**
     * Slack's error codes for an invalid message, which is not retried. After any other error, such as {@code
     * not_in_channel}, the message is retried.
     */
    private static final Set<String> PERMANENT_ERRORS =
            Set.of("invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long", "no_text");

    /** The result of one attempt to post a message. */
    sealed interface PostResult {}

    record Sent() implements PostResult {}

    /** A permanent failure, which must not be retried. */
    record Rejected(String cause) implements PostResult {}

    /** A transient failure, which may be retried after {@code retryAfter}. */
    record Failed(String cause, Duration retryAfter) implements PostResult {}

    private record ApiResponse(boolean ok, @Nullable String error) {}

    private final Supplier<HttpClient> http = Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build());
    private final SlackSettings settings;

    SlackClient(SlackSettings settings) {
        this.settings = settings;
    }

    /** Returns whether {@code destination} is a {@code response_url} rather than a channel. */
    static boolean isUrl(String destination) {
        return destination.contains("://");
    }

    CompletableFuture<PostResult> postMessage(String destination, String json) {
        boolean toUrl = isUrl(destination);
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        toUrl ? URI.create(destination) : settings.apiUrl().resolve("chat.postMessage"))
                .header("Content-Type", "application/json; charset=utf-8")
                .timeout(TIMEOUT)
                .POST(HttpRequest.BodyPublishers.ofString(json));
        if (!toUrl) {
            request.header("Authorization", "Bearer " + settings.botToken());
        }
        return http.get()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .orTimeout(2 * TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .thenApply(response -> classifyResponse(response, toUrl))
                .exceptionally(failure -> new Failed(
                        requireNonNullElse(failure.getCause(), failure)
                                .getClass()
                                .getSimpleName(),
                        Duration.ZERO));
    }

    private static PostResult classifyResponse(HttpResponse<String> response, boolean toUrl) {
        int status = response.statusCode();
        if (status == 200) {
            ApiResponse apiResponse =
                    toUrl ? new ApiResponse(true, null) : StoredJson.deserialize(response.body(), ApiResponse.class);
            String error = apiResponse.error() != null
                            && ERROR.matcher(apiResponse.error()).matches()
                    ? apiResponse.error()
                    : "an error";
            return apiResponse.ok()
                    ? new Sent()
                    : PERMANENT_ERRORS.contains(error) ? new Rejected(error) : new Failed(error, Duration.ZERO);
        }
        if (toUrl && status != 429 && status < 500) {
            return new Rejected("HTTP " + status);
        }
        long seconds = response.headers()
                .firstValue("Retry-After")
                .map(String::strip)
                .map(Longs::tryParse)
                .orElse(0L);
        return new Failed("HTTP " + status, Duration.ofSeconds(Math.min(seconds, MAX_RETRY_AFTER_SECONDS)));
    }
}
