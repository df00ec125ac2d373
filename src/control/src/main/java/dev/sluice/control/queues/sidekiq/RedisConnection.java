package dev.sluice.control.queues.sidekiq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisException;

/**
 * A connection borrowed from a {@link RedisConnectionPool} until {@link #close}. Every method blocks, and throws
 * {@code StoreUnavailableException} if Redis fails. Not thread-safe.
 */
final class RedisConnection implements AutoCloseable {
    private final RedisConnectionPool pool;
    private final StreamingConnection connection;

    RedisConnection(RedisConnectionPool pool) {
        this.pool = pool;
        connection = pool.borrowConnection();
    }

    SidekiqAddress getAddress() {
        return pool.getAddress();
    }

    <T> T execute(Function<Jedis, T> command) {
        if (!pool.isConnectedToMaster(connection)) {
            throw RedisErrorTranslator.createException(getAddress(), "failed over to another master");
        }
        try {
            return command.apply(new Jedis(connection));
        } catch (JedisException exception) {
            throw RedisErrorTranslator.translate(getAddress(), exception);
        }
    }

    /**
     * Pipelines one {@code command} per element of {@code inputs}, and returns the responses in order. A nil response
     * becomes an empty {@code Optional}.
     */
    <I, T> List<Optional<T>> executePipelined(List<I> inputs, BiFunction<Pipeline, I, Response<T>> command) {
        return execute(redis -> {
            Pipeline pipeline = redis.pipelined();
            List<Response<T>> responses =
                    inputs.stream().map(input -> command.apply(pipeline, input)).toList();
            pipeline.sync();
            return responses.stream()
                    .map(response -> Optional.ofNullable(response.get()))
                    .toList();
        });
    }

    /** Runs a Lua script. An argument is sent unchanged if it is a {@code byte[]}, and as text otherwise. */
    Optional<Object> evalScript(String script, List<String> keys, List<Object> arguments) {
        return execute(redis -> Optional.ofNullable(redis.eval(
                toBytes(script),
                Lists.transform(keys, RedisConnection::toBytes),
                Lists.transform(arguments, RedisConnection::toBytes))));
    }

    /** Runs {@code command}, and passes each element of its array response to {@code consumer} as it arrives. */
    void streamArray(CommandArguments command, Consumer<byte[]> consumer) {
        execute(_ -> {
            connection.streamArray(command, consumer);
            return true;
        });
    }

    @Override
    public void close() {
        pool.returnConnection(connection);
    }

    private static byte[] toBytes(Object value) {
        return value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8);
    }
}
