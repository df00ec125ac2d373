package dev.sluice.control.queues.sidekiq;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.PushConsumerChain;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.RedisInputStream;

/** A Jedis connection that can stream an array response, and that applies its timeout to writes too. */
final class StreamingConnection extends Connection {
    private @Nullable Consumer<byte[]> elementConsumer;

    StreamingConnection(HostAndPort address, JedisClientConfig config) {
        super(address, config);
    }

    /** Runs {@code command}, and passes each element of its response to {@code consumer} without retaining it. */
    void streamArray(CommandArguments command, Consumer<byte[]> consumer) {
        elementConsumer = consumer;
        try {
            executeCommand(command);
        } finally {
            elementConsumer = null;
        }
    }

    @Override
    protected @Nullable Object protocolRead(RedisInputStream input, PushConsumerChain pushConsumers) {
        Consumer<byte[]> consumer = elementConsumer;
        if (consumer == null || !input.peek(Protocol.ASTERISK_BYTE)) {
            return super.protocolRead(input, pushConsumers);
        }
        input.readByte();
        for (int remaining = input.readIntCrLf(); remaining > 0; remaining--) {
            consumer.accept((byte[]) super.protocolRead(input, pushConsumers));
        }
        return null;
    }

    @Override
    public void sendCommand(CommandArguments command) {
        // Jedis would reopen a closed socket without repeating AUTH and SELECT.
        if (isBroken()) {
            throw new JedisConnectionException("the connection was lost");
        }
        writeWithTimeout(() -> super.sendCommand(command));
    }

    @Override
    protected void flush() {
        writeWithTimeout(super::flush);
    }

    /**
     * Runs {@code write}, and closes the socket if it times out. A socket's timeout applies only to reads, and a write
     * to an unresponsive Redis blocks once the send buffer is full.
     */
    private void writeWithTimeout(Runnable write) {
        CompletableFuture<Boolean> timedOut =
                new CompletableFuture<Boolean>().completeOnTimeout(true, getSoTimeout(), TimeUnit.MILLISECONDS);
        var _ = timedOut.thenAccept(expired -> {
            if (expired) {
                closeSocket();
            }
        });
        try {
            write.run();
        } catch (JedisConnectionException exception) {
            throw timedOut.isDone() ? new JedisConnectionException(new SocketTimeoutException()) : exception;
        } finally {
            timedOut.complete(false);
        }
    }

    /** Closes the socket without flushing, and marks the connection as broken. */
    void closeSocket() {
        try {
            forceDisconnect();
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
