package dev.sluice.control.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Redis;
import io.vertx.mutiny.redis.client.Request;
import io.vertx.mutiny.redis.client.Response;
import io.vertx.redis.client.impl.types.ErrorType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** A Lua script that runs by EVALSHA, and by EVAL if Redis has not cached it. */
public final class RedisScript {
    private final String source;
    private final String digest;

    /** Loads the resource {@code name} from the package of {@code contextClass}. */
    @SuppressWarnings("deprecation") // Redis identifies scripts by SHA-1.
    public RedisScript(Class<?> contextClass, String name) {
        source = loadSource(contextClass, name);
        digest = Hashing.sha1().hashString(source, UTF_8).toString();
    }

    public static String loadSource(Class<?> contextClass, String name) {
        try {
            return Resources.toString(Resources.getResource(contextClass, name), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Uni<Response> execute(Redis redis, List<String> keys, Object... arguments) {
        return redis.send(buildRequest(Command.EVALSHA, digest, keys, arguments))
                .onFailure(failure -> failure instanceof ErrorType error && error.is("NOSCRIPT"))
                .recoverWithUni(() -> redis.send(buildRequest(Command.EVAL, source, keys, arguments)));
    }

    private static Request buildRequest(Command command, String script, List<String> keys, Object[] arguments) {
        Request request = Request.cmd(command).arg(script).arg(keys.size());
        Stream.concat(keys.stream(), Stream.of(arguments)).forEach(argument -> request.arg(argument.toString()));
        return request;
    }
}
