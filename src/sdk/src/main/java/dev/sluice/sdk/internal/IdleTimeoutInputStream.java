package dev.sluice.sdk.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A response body whose reads fail on an interrupt or after an idle timeout, which the JDK does not provide. */
final class IdleTimeoutInputStream extends InputStream implements Flow.Subscriber<List<ByteBuffer>> {
    private sealed interface BodySignal {}

    private record DataSignal(List<ByteBuffer> buffers) implements BodySignal {}

    private record EndSignal(@Nullable Throwable failure) implements BodySignal {}

    private final Duration idleTimeout;
    private final BlockingQueue<BodySignal> signals = new LinkedBlockingQueue<>();
    private final Queue<ByteBuffer> unread = new ArrayDeque<>();
    private volatile Flow.@Nullable Subscription subscription;
    private volatile boolean closed;
    private boolean ended;

    IdleTimeoutInputStream(Duration idleTimeout) {
        this.idleTimeout = idleTimeout;
    }

    @Override
    public void onSubscribe(Flow.Subscription newSubscription) {
        subscription = newSubscription;
        if (closed) {
            newSubscription.cancel();
        } else {
            newSubscription.request(1);
        }
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        signals.add(new DataSignal(buffers));
    }

    @Override
    public void onError(Throwable failure) {
        signals.add(new EndSignal(failure));
    }

    @Override
    public void onComplete() {
        signals.add(new EndSignal(null));
    }

    @Override
    public int read() throws IOException {
        byte[] singleByte = new byte[1];
        return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xFF;
    }

    @Override
    public int read(byte[] destination, int offset, int length) throws IOException {
        while (!ended) {
            ByteBuffer buffer = unread.peek();
            if (buffer == null) {
                awaitSignal();
            } else if (buffer.hasRemaining()) {
                int count = Math.min(length, buffer.remaining());
                buffer.get(destination, offset, count);
                return count;
            } else {
                unread.remove();
            }
        }
        return -1;
    }

    /** Closes the connection, unless the body was fully read and the connection can be reused. */
    @Override
    public void close() {
        closed = true;
        Flow.Subscription current = subscription;
        if (current != null && !ended) {
            current.cancel();
        }
    }

    private void awaitSignal() throws IOException {
        BodySignal signal;
        try {
            signal = signals.poll(idleTimeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        Flow.Subscription current = subscription;
        if (signal instanceof DataSignal data && current != null) {
            unread.addAll(data.buffers);
            current.request(1);
        } else if (signal instanceof EndSignal end) {
            ended = true;
            if (end.failure != null) {
                throw new IOException("the connection was lost", end.failure);
            }
        } else {
            throw new HttpTimeoutException("no data received for " + idleTimeout.toMillis() + " ms");
        }
    }
}
