package dev.sluice.demo;

import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.ProcessUtils;
import dev.sluice.stores.StartupException;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs the server, two JobRunr processes and a load generator until it is stopped. */
public final class Demo {
    private static final Duration TICK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration PROCESS_START_TIMEOUT = Duration.ofMinutes(1);

    private final HomeDirectory home;
    private final DemoServer server;
    private final List<JobRunrProcess> processes = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;

    private Demo(HomeDirectory home, DemoServer server) {
        this.home = home;
        this.server = server;
    }

    /**
     * Runs the demo. {@code args} contains the path of the {@code sluice} script, then {@code terminal} or {@code
     * plain}, then optionally the scenario to activate in a running demo.
     */
    public static void main(String[] args) {
        HomeDirectory userHome = HomeDirectory.from(System.getenv());
        if (args.length > 2) {
            System.exit(activateScenario(userHome.getDemoHome(), args[2]));
        }
        // The lock prevents a real server from starting in userHome, so a command for the demo cannot reach a real
        // server.
        try (var _ = userHome.acquireLock()) {
            System.out.println("Starting the demo...");
            new Demo(userHome.getDemoHome(), new DemoServer(args[0], userHome))
                    .runUntilStopped(new DemoDisplay(args[1].equals("terminal")));
        } catch (StartupException | IOException e) {
            System.err.println("sluice: " + e.getMessage());
        }
        System.exit(1);
    }

    /** Activates a scenario in the running demo, and returns the exit code. */
    private static int activateScenario(HomeDirectory demoHome, String scenarioName) {
        try {
            DemoScenario scenario = DemoScenario.parseName(scenarioName);
            if (demoHome.findRunningServer().isEmpty()) {
                throw new StartupException("No demo is running. Start ./sluice demo in another terminal first.");
            }
            scenario.activateIn(demoHome.path());
            System.out.println("Staged " + scenario.describe() + ".");
            if (scenario != DemoScenario.CALM) {
                System.out.printf(
                        "It lasts %d minutes, or until ./sluice demo calm. An alert follows in about one.%n",
                        DemoScenario.DURATION.toMinutes());
            }
            return 0;
        } catch (StartupException | IOException e) {
            System.err.println("sluice: " + e.getMessage());
            return 1;
        }
    }

    private void runUntilStopped(DemoDisplay display) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUp));
        try {
            runMainLoop(display);
        } catch (IOException | SQLException | RuntimeException e) {
            // Ctrl-C also signals the server, which may exit before this process handles the signal.
            if (!ProcessUtils.waitUntil(() -> stopping, TICK_INTERVAL)) {
                System.err.println("sluice: " + e.getMessage());
            }
        }
    }

    private void runMainLoop(DemoDisplay display) throws IOException, SQLException {
        URI url = server.awaitReady();
        String jobsUrl = new EmbeddedPostgres(home)
                .getDatabaseConfig()
                .createDatabase("jobs")
                .getUrlWithCredentials();
        LoadGenerator loadGenerator = new LoadGenerator(JobStorage.openStorage(jobsUrl));
        Map<String, String> settings = Map.of(
                "SLUICE_URL",
                url.toString(),
                "SLUICE_TOKEN",
                server.createToken("demo-workers", "worker"),
                "JOBS_DATABASE_URL",
                jobsUrl);
        for (String name : List.of("worker-1", "worker-2")) {
            processes.add(JobRunrProcess.startProcess(name, home.path(), settings));
        }
        display.printInstructions(url, server.createToken("demo", "operator"), System.getenv());
        // Waits for the processes to start, since jobs that were enqueued earlier would appear in the history as an
        // initial backlog.
        ProcessUtils.waitUntil(
                () -> stopping || processes.stream().noneMatch(JobRunrProcess::isStarting), PROCESS_START_TIMEOUT);
        // A JVM does not exit on a closed pipe, as in "./sluice demo | head", so this checks for a write error.
        while (!ProcessUtils.waitUntil(() -> stopping, TICK_INTERVAL) && !System.out.checkError()) {
            if (!server.isAlive()) {
                throw new IOException("The demo's server has stopped.");
            }
            DemoScenario scenario = DemoScenario.readActive(home.path());
            display.printStatus(processes, loadGenerator.enqueueBatch(scenario), scenario);
        }
    }

    private void cleanUp() {
        stopping = true;
        try {
            for (JobRunrProcess process : processes) {
                process.killProcess();
            }
            server.stopAndDelete();
        } catch (IOException | InterruptedException e) {
            System.err.println("sluice: Cannot delete " + home.path() + ": " + e.getMessage());
        }
    }
}
