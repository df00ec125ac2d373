package dev.sluice.control.queues.sidekiq;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.common.TextUtils;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import redis.clients.jedis.exceptions.JedisException;

/** Translates failures of Sidekiq's Redis into exceptions whose messages name the setting and contain no job data. */
final class RedisErrorTranslator {
    private static final int MAX_MESSAGE_LENGTH = 200;

    private RedisErrorTranslator() {}

    static StoreUnavailableException translate(SidekiqAddress address, JedisException exception) {
        return new StoreUnavailableException(formatMessage(address, describeCause(exception)), exception);
    }

    /**
     * Returns an exception whose message is {@code address} followed by {@code problem}, which must be a verb phrase.
     */
    static StoreUnavailableException createException(SidekiqAddress address, String problem) {
        return new StoreUnavailableException(formatMessage(address, problem));
    }

    private static String formatMessage(SidekiqAddress address, String problem) {
        return "%s (%s) %s. Flags are not affected."
                .formatted(
                        address,
                        SidekiqAddress.getVariableName(address.environment(), "URL"),
                        problem.replaceFirst("\\.$", ""));
    }

    private static String describeCause(JedisException exception) {
        // Jedis reports each failed connection attempt as a suppressed exception.
        Throwable[] attempts = exception.getSuppressed();
        return switch (Throwables.getRootCause(attempts.length > 0 ? attempts[0] : exception)) {
            case SocketTimeoutException _ -> "timed out after " + DurationFormat.format(JedisConfigFactory.TIMEOUT);
            case UnknownHostException _ -> "has a host name that cannot be resolved";
            case Throwable cause -> {
                // Redis quotes the arguments of an unknown command, which may be job payloads.
                String message = requireNonNullElse(
                                cause.getMessage(), cause.getClass().getSimpleName())
                        .replaceFirst("(?s),? with args.*", "");
                yield "failed: " + TextUtils.replaceUnprintable(TextUtils.truncate(message, MAX_MESSAGE_LENGTH));
            }
        };
    }
}
