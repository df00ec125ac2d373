package dev.sluice.acceptance.diagnosis;

import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two replicas on shared stores, with the production intervals. */
final class DiagnosisFixture implements AutoCloseable {
    final SluiceServer first;
    final SluiceServer second;

    private final TestPostgres postgres = TestPostgres.start();
    private final TestRedis redis = TestRedis.start();
    private final List<Sluice> clients = new ArrayList<>();
    private final String workerToken;

    DiagnosisFixture() {
        Map<String, String> settings =
                Map.of("SLUICE_DATABASE_URL", postgres.getUrl(), "SLUICE_REDIS_URL", redis.getUrl());
        first = SluiceServer.startWithProductionIntervals(settings);
        workerToken = first.createToken("worker");
        second = SluiceServer.startWithProductionIntervals(settings);
    }

    /** Connects one client to each replica, so that neither replica receives all reports. */
    List<Sluice> connectTwoClients() {
        List<Sluice> newClients = Stream.of(first, second)
                .map(server -> Sluice.builder(server.getUrl().toString(), workerToken)
                        .cacheDirectory(server.getHome().path())
                        .connect())
                .toList();
        clients.addAll(newClients);
        return newClients;
    }

    @Override
    public void close() {
        clients.forEach(Sluice::close);
        first.close();
        second.close();
        redis.close();
        postgres.close();
    }
}
