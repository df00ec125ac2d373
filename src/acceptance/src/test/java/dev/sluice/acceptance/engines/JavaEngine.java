package dev.sluice.acceptance.engines;

import dev.sluice.sdk.Sluice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An engine whose consumer and producer run in this JVM, each with a separate client. */
abstract class JavaEngine implements EngineDriver {
    private final List<Sluice> clients = new ArrayList<>();
    Sluice producer;

    /** Installs the adapter and starts the engine's consumer. */
    abstract void startConsumer(Sluice client);

    @Override
    public final void startWorker(String sluiceUrl, String token, Path cacheDirectory) {
        startConsumer(connectClient(sluiceUrl, token, cacheDirectory));
    }

    @Override
    public final void startProducer(String sluiceUrl, String token, Path cacheDirectory) {
        producer = connectClient(sluiceUrl, token, cacheDirectory);
    }

    /** Closes the clients. Call it after the consumer has stopped. */
    @Override
    public void close() {
        clients.forEach(Sluice::close);
    }

    private Sluice connectClient(String sluiceUrl, String token, Path cacheDirectory) {
        Sluice client =
                Sluice.builder(sluiceUrl, token).cacheDirectory(cacheDirectory).connect();
        clients.add(client);
        return client;
    }
}
