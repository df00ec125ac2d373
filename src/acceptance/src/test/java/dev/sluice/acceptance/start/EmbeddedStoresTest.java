package dev.sluice.acceptance.start;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.EmbeddedRedis;
import dev.sluice.stores.ProcessUtils;
import dev.sluice.stores.RedisProbe;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EmbeddedStoresTest {
    private static SluiceServer server;

    @BeforeAll
    static void startOnAHomeWhoseFirstStartWasInterrupted() throws IOException {
        server = new SluiceServer(Map.of("PGDATA", "/nonexistent", "PGPORT", "1"));
        Files.writeString(
                Files.createDirectories(resolveInHome("postgres/data.new")).resolve("PG_VERSION"), "17\n");
        server.restart();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void configuresPostgresAsDurableAndLoopbackOnly() {
        Map.of(
                        "fsync", "on",
                        "synchronous_commit", "on",
                        "full_page_writes", "on",
                        "listen_addresses", "127.0.0.1",
                        "unix_socket_directories", "")
                .forEach((name, value) -> assertThat(SqlRunner.execute(server.getDatabase(), "show " + name))
                        .containsExactly(value));
    }

    @Test
    void requiresAPasswordForPostgres() {
        DatabaseConfig database = server.getDatabase();

        assertThatThrownBy(new DatabaseConfig(database.url(), database.user(), "")::openConnection)
                .hasMessageContaining("password");
        assertThat(SqlRunner.execute(database, "select distinct auth_method from pg_hba_file_rules"))
                .containsExactly("scram-sha-256");
    }

    @Test
    void requiresAPasswordForRedis() throws IOException {
        int port = Files.readAllLines(resolveInHome("redis/redis.conf")).stream()
                .filter(line -> line.startsWith("port "))
                .mapToInt(line -> Integer.parseInt(line.substring("port ".length())))
                .findFirst()
                .orElseThrow();

        assertThat(RedisProbe.findProblem(new EmbeddedRedis(server.getHome()).getUrl(port)))
                .isEmpty();
        assertThat(RedisProbe.findProblem(URI.create("redis://127.0.0.1:" + port))
                        .orElseThrow())
                .contains("rejected the connection");
    }

    @Test
    void keepsSecretsOwnerOnlyAndOutOfTheLog() throws IOException {
        assertThat(readPermissions("")).isEqualTo("rwx------");
        for (String secret : List.of("admin-token", "postgres/password", "redis/password")) {
            assertThat(readPermissions(secret)).isEqualTo("rw-------");
            assertThat(server.getLog())
                    .doesNotContain(Files.readString(resolveInHome(secret)).strip());
        }
        assertThat(server.getLog())
                .contains(
                        server.getUrl().toString(), resolveInHome("admin-token").toString());
    }

    @Test
    void rejectsASecondServerOnTheSameHomeWithoutSideEffects() throws IOException {
        List<ProcessHandle> stores = List.of(listStoreProcesses().get(0));

        ChildProcess.ExitResult second =
                SluiceServer.launch(server.getSettings()).awaitExit();

        assertThat(second.code()).isOne();
        assertThat(second.stdout() + second.stderr()).hasLineCount(1).contains("already running");
        assertThat(stores).allMatch(ProcessUtils::isRunning);
        server.runCommand("jobs defer StillWorking");
    }

    @Test
    void replacesOrphanedStoresAndKeepsDataAfterSigkill() throws IOException {
        String token = server.createToken("viewer");
        server.runCommand("feature set run_jobs_SurvivorJob false");
        server.kill();
        List<ProcessHandle> orphans = listStoreProcesses();
        assertThat(orphans).isNotEmpty();

        server.restart();

        assertThat(orphans).noneMatch(ProcessUtils::isRunning);
        assertThat(server.withToken(token).get("/api/v1/flags").requireSuccess().body())
                .contains("run_jobs_SurvivorJob");
    }

    @Test
    void ignoresAPidFileThatNamesAnUnrelatedProcess() throws IOException {
        server.runCommand("feature set run_jobs_PowerCutJob false");
        server.kill();
        listStoreProcesses().forEach(ProcessHandle::destroyForcibly);
        try (ChildProcess unrelatedProcess = new ChildProcess(List.of("sleep", "600"), Map.of())) {
            List<String> pidFile = new ArrayList<>(Files.readAllLines(resolveInHome("postgres/data/postmaster.pid")));
            pidFile.set(0, Long.toString(unrelatedProcess.getHandle().pid()));
            Files.write(resolveInHome("postgres/data/postmaster.pid"), pidFile);
            Files.writeString(resolveInHome("redis/redis.pid"), pidFile.get(0));

            server.restart();

            assertThat(unrelatedProcess.isAlive()).isTrue();
        }
        assertThat(server.asAdmin().get("/api/v1/flags").body()).contains("run_jobs_PowerCutJob");
    }

    @Test
    void restartsStoresThatCrash() throws IOException {
        listStoreProcesses().forEach(ProcessHandle::destroyForcibly);

        await("both stores are restarted")
                .until(
                        server::getLog,
                        log -> log.contains("PostgreSQL had stopped") && log.contains("Redis had stopped"));
        await("a change is accepted")
                .until(() -> server.asAdmin().sendCommand("jobs defer RevivedJob"), reply -> reply.status() == 200);
    }

    @Test
    void stopsTheStoresCleanlyOnSigterm() throws IOException {
        server.stop();
        try {
            assertThat(listStoreProcesses()).isEmpty();
            assertThat(Files.readAllLines(resolveInHome("postgres/postgres.log")))
                    .last()
                    .asString()
                    .contains("is shut down");
        } finally {
            server.restart();
        }
    }

    private static List<ProcessHandle> listStoreProcesses() throws IOException {
        List<ProcessHandle> processes = new ArrayList<>(new EmbeddedPostgres(server.getHome()).findProcesses());
        processes.addAll(new EmbeddedRedis(server.getHome()).findProcesses());
        return processes;
    }

    private static Path resolveInHome(String path) {
        return server.getHome().path().resolve(path);
    }

    private static String readPermissions(String path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(resolveInHome(path)));
    }
}
