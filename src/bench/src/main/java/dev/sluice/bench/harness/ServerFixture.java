package dev.sluice.bench.harness;

import com.google.gson.JsonObject;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import java.nio.file.Path;
import java.util.Map;

/**
 * The packaged server with its default settings, including fsync, loaded with the {@link FlagCatalog} through its API.
 */
public final class ServerFixture implements AutoCloseable {
    public static final String REASON = "benchmark";
    public static final String PROCESS_NAME = "bench-worker";

    private final SluiceServer server;
    private final ApiClient admin;
    private final String workerToken;
    private int flagCount;

    public ServerFixture(Map<String, String> extraSettings) {
        server = SluiceServer.start(extraSettings);
        admin = server.asAdmin();
        workerToken = server.createToken("worker");
    }

    public static Sluice connectClient(String url, String token, Path cacheDirectory) {
        return Sluice.builder(url, token)
                .name(PROCESS_NAME)
                .cacheDirectory(cacheDirectory)
                .connect();
    }

    public void loadFlags(int size) {
        if (flagCount < size) {
            System.err.println("Filling the server to " + MarkdownTable.formatInteger(size) + " flags");
            FlagCatalog.of(size).subList(flagCount, size).parallelStream().forEach(this::setFlag);
            flagCount = size;
        }
    }

    public ApiResponse setFlag(FlagCatalog.FlagDefinition flag) {
        JsonObject body = new JsonObject();
        body.addProperty("value", flag.percent());
        body.addProperty("sticky", flag.sticky());
        body.addProperty("reason", REASON);
        return admin.put("/api/v1/flags/" + flag.name() + "?ignore=consistency", body.toString())
                .requireSuccess();
    }

    public ApiResponse setRunFlag(String worker, boolean on) {
        return setFlag(new FlagCatalog.FlagDefinition(FlagCatalog.getRunFlagName(worker), on ? 100 : 0, null));
    }

    public Sluice connectProcess() {
        return connectClient(server.getUrl().toString(), workerToken, getTempDirectory());
    }

    /** Returns a client with the admin's console session cookie. */
    public ApiClient signIn() {
        String cookie = server.asAnonymous()
                .withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post("/console/sign-in", "token=" + server.getAdminToken())
                .getHeader("Set-Cookie");
        return server.asAnonymous().withHeader("Cookie", cookie.replaceFirst(";.*", ""));
    }

    public SluiceServer getServer() {
        return server;
    }

    public ApiClient getAdminApi() {
        return admin;
    }

    public String getWorkerToken() {
        return workerToken;
    }

    /** Returns the resident memory of the server's process in MiB, excluding PostgreSQL and Redis. */
    public double measureResidentMebibytes() {
        return CommandRunner.measureResidentMebibytes(server.getProcess());
    }

    /** Returns a directory that is deleted with the server. */
    public Path getTempDirectory() {
        return server.getHome().path();
    }

    @Override
    public void close() {
        server.close();
    }
}
